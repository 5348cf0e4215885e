/** The WebAssembly module, in Base64. build.js writes it. */
declare const binary: string;
export default binary;
