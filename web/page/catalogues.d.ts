/** The server and `cargo xtask page` make this module from the files in `web/messages`. */
import english from "../messages/en.json" with { type: "json" };

export const CATALOGUES: Record<"en" | "ko", typeof english>;
