/**
 * The server and `cargo xtask page` make this module from the files in `web/messages`. The practice
 * page has its own words as well.
 */
import english from "../messages/en.json" with { type: "json" };
import practice from "../practice/messages/en.json" with { type: "json" };

export const CATALOGUES: Record<"en" | "ko", typeof english & typeof practice>;
