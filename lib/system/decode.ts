import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text as people save it: UTF-8 or, by its byte-order mark, UTF-16, with any line ending. */
export const decodeText = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, 'utf-8').replace(/\r\n?/g, '\n');
