import { LaserDataError } from "../findings";

/** A command may have been delivered, but no read showed its effect. The caller keeps the object's id in state. */
export class Unconfirmed extends LaserDataError {}
