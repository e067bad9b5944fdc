import type { Alert, Alerts } from "@feedaudit/audit";
import { printable } from "@feedaudit/report";
import { EXIT_CODES } from "../flags/watch";
import type { CommandTerminal } from "../terminal";
import { nameFlags } from "./flag-names";

const MOST_LINES = 10;

/** Says why a job fails, and what it could not check. The first failure sets the exit code. */
export function announceAlerts({ failures, unchecked }: Alerts, terminal: CommandTerminal): void {
  const { stderr, flagOf, args } = terminal;
  const say = (label: string, alerts: Alert[]): void => {
    for (const { condition, key, message } of alerts.slice(0, MOST_LINES)) {
      const group = key === undefined ? "" : ` in ${JSON.stringify(key)}`;
      stderr.write(`${printable(`${label} ${condition}${group}: ${nameFlags(message, flagOf, args)}`)}\n`);
    }
    if (alerts.length > MOST_LINES)
      stderr.write(`And ${alerts.length - MOST_LINES} more, which --json lists.\n`);
  };
  say("Could not check", unchecked);
  say("Failed on", failures);
  if (failures.length > 0) terminal.fail(EXIT_CODES[failures[0].condition]);
}
