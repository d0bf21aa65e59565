import { Option } from "commander";

export function encodingOption(): Option {
  return new Option(
    "--encoding <name>",
    "of text that is not UTF-8 or UTF-16, such as windows-1252 for Excel's plain CSV",
  );
}
