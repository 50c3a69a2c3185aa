import type { ReviewRecord } from '../../model/records.ts';

/** How to ask one engine for a review, and how to read its answer. */
export interface Engine {
  /** The longest brief that leaves its model room to read and think, in characters. */
  briefLimit: number;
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
