import type { ReviewRecord } from '../../model/records.ts';

/** How to ask one engine for a review, and how to read its answer. */
export interface Engine {
  /** The longest brief that leaves its model room to read and think, in characters. */
  briefLimit: number;
  /** Matches its stderr once it has retried for long enough, where no setting limits that. */
  hopeless?: RegExp;
  call(job: EngineJob): EngineCall;
  read(output: EngineOutput): EngineReply;
}

export interface VendorEngine extends Engine {
  /** The npm package. */
  package: string;
  /** The arguments that print the help for the flags of `call`. */
  help: string[];
  /** What a person does to log in. */
  login: string;
}

export interface EngineJob {
  brief: string;
  model: string | null;
  /** An empty folder for the engine's own files. */
  scratch: string;
  env: NodeJS.ProcessEnv;
}

export interface EngineCall {
  args: string[];
  /** Added to the environment; undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Default: the brief. */
  input?: string;
  /** Settings that it reads only from its working directory: a folder, and its files by name. */
  overlay?: { folder: string; files: Record<string, string> };
}

export interface EngineOutput {
  stdout: string;
  stderr: string;
  scratch: string;
}

export type Usage = Pick<ReviewRecord, 'model' | 'tokens' | 'costUsd'>;

export interface EngineReply extends Partial<Usage> {
  /** What should be the verdict. */
  text: string;
  /** The failure that the engine itself reported. */
  error?: string | null;
}
