export { changedTrackedFiles } from './changed-files.ts';
export { prepareCheckout } from './prepare-checkout.ts';
