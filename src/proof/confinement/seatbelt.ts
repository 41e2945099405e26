import type { Backend } from "./layout.ts";

/** macOS's sandbox-exec. It can refuse a write, but cannot send it elsewhere. */
export const seatbelt: Backend = {
  hasOverlays: false,
  launcher({ writable }) {
    // Paths are passed as parameters, so that no name can change the meaning of the profile.
    const parameters = writable.flatMap((folder, index) => ["-D", `FOLDER${index}=${folder}`]);
    const allowed = writable.map((_, index) => `(subpath (param "FOLDER${index}"))`).join(" ");
    const profile = `(version 1) (allow default) (deny file-write*)
      (allow file-write* (subpath "/dev") ${allowed})`;
    return ["/usr/bin/sandbox-exec", ...parameters, "-p", profile];
  },
};
