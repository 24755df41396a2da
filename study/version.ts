// The version that results and reports record.
import { version } from "../package.json";

export const VERSION: string = version;
