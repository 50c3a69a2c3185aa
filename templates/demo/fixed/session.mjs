export const isValid = (session, now) => Boolean(session.user) && session.expiresAt > now;
