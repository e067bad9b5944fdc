export { DigestError, FileError } from "./errors";
