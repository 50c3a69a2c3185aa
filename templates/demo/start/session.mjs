export const isValid = (session) => Boolean(session.user);
