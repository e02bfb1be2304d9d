export { createDecoder, type Decoded, type Decoder, type Rejection } from "./decoder";
export { extract, type Edge, type Extracted, type GraphNode, type Scalar } from "./extraction";
export { countFills, type Fill, type Filling } from "./fill";
export { route, type Routing } from "./routing";
export { checkSampleFill } from "./samples";
