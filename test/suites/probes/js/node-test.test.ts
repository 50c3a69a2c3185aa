import { suiteCases } from '../../../support/suite-cases.ts';
import { nodeTestCases, nodeTestProject } from './cases.ts';

describe('the node:test probe', () => suiteCases(nodeTestProject(), nodeTestCases));
