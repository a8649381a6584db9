import { join } from "shlex";
import type { Facts, Phrase } from "../../analysis/model/facts.ts";
import { riskExceeds } from "../../protocol/levels.ts";
import type { Report } from "../../protocol/report.ts";
import { getActionContent } from "../action-content.ts";
import type { ReportContext, SavedOption } from "../context.ts";
import { formatMessage, joinSentences } from "../text/format-message.ts";
import { findBroadRuleExample } from "./broad-rules.ts";

interface SavedRuleDescription {
  rule: string;
  /** What is saved, and for how long. */
  description: Phrase;
  /** What else a broad rule allows. */
  warning?: Phrase | undefined;
  example?: string | undefined;
}

function createPhrase(name: string, values?: Phrase["values"]): Phrase {
  return { key: `saved:${name}`, values };
}

function describeSessionRule(facts: Facts, { action }: ReportContext): SavedRuleDescription {
  const description = createPhrase(`session.${action.type}`);
  switch (action.type) {
    case "command":
    case "stdin":
      return { rule: getActionContent(action).command, description };
    case "patch": {
      const files = action.changes.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : [path]));
      return { rule: join(files), description: createPhrase("session.patch", { files }) };
    }
    case "network": {
      const values = { host: action.host };
      return {
        rule: action.host,
        description: createPhrase("session.network", values),
        warning: createPhrase("warning.host", values),
      };
    }
    case "tool": {
      const tool = `${action.server}.${action.name}`;
      return { rule: tool, description: createPhrase("session.tool", { tool }), warning: createPhrase("warning.tool") };
    }
    case "permissions": {
      const isBroad =
        riskExceeds(facts.risk, "medium") ||
        facts.findings.some(({ kinds }) => kinds.some((kind) => kind.startsWith("network")));
      return {
        rule: getActionContent(action).command,
        description,
        warning: isBroad ? createPhrase("warning.permissions") : undefined,
      };
    }
  }
}

function describeSavedOption(option: SavedOption, facts: Facts, context: ReportContext): SavedRuleDescription {
  switch (option.type) {
    case "prefix": {
      const rule = join([...option.tokens]);
      const example = findBroadRuleExample(option.tokens);
      return {
        rule,
        description: createPhrase("prefix", { rule }),
        warning: example ? createPhrase("warning.prefix", { example }) : undefined,
        example,
      };
    }
    case "network_rule": {
      const values = { host: option.host };
      const warning = option.action === "allow" ? createPhrase("warning.host", values) : undefined;
      return {
        rule: `${option.action} ${option.host}`,
        description: createPhrase(`network_${option.action}`, values),
        warning,
      };
    }
    case "session":
      return describeSessionRule(facts, context);
    case "tool_always": {
      const { rule } = describeSessionRule(facts, context);
      return { rule, description: createPhrase("tool_always", { tool: rule }), warning: createPhrase("warning.tool") };
    }
  }
}

/** What each "don't ask again" option would save. */
export function buildSavedScope(facts: Facts, context: ReportContext): Report["saved_scope"] {
  const { locale, savedOptions = [] } = context;
  let lastWarning = "";
  return savedOptions.map((option) => {
    const { rule, description, warning, example } = describeSavedOption(option, facts, context);
    const warningText = warning ? formatMessage(warning, locale) : "";
    const shown =
      warningText && warningText === lastWarning ? formatMessage(createPhrase("warning.same"), locale) : warningText;
    lastWarning = warningText;
    return {
      rule,
      broad: warningText !== "",
      text: joinSentences([formatMessage(description, locale), shown].filter(Boolean), locale),
      type: option.type,
      ...(example && { example }),
    };
  });
}
