import { type Effect, editsFiles, inspects, publishes, runsProjectCode } from "../../../model/effects.ts";
import { createLiteral, type Value } from "../../../model/value.ts";
import type { ProgramInvocation } from "../../../spec/program-invocation.ts";
import type { ProgramTable } from "../../../spec/spec.ts";
import { mayRunProjectCode } from "../dry-run.ts";
import { installsPackages, publishesPackage, withdraws } from "../packages/effects.ts";
import { createDatabaseHandler } from "../services/database.ts";
import {
  createsDatabase,
  deploys,
  dropsDatabase,
  loadsFixtures,
  migrates,
  resetsDatabase,
  revertsMigration,
  seeds,
} from "../services/effects.ts";
import { builds, checksSources, cleansBuild, editsSources, runsTests, scaffolds, serves } from "../tools/effects.ts";
import { reportPluginGoal, reportUnreadTask } from "./task.ts";

/** The goals that build tools and their common plug-ins define. The first matching rule applies. */
type GoalRules = readonly (readonly [RegExp, Effect])[];

const JVM_GOALS: GoalRules = [
  [/^(?:flyway:?clean|(?:liquibase:?)?dropAll)$/i, resetsDatabase],
  [/^(?:flyway:?undo|liquibase:?rollback\w*)$/i, revertsMigration],
  [/^(?:flyway:?migrate|liquibase:?update)$/i, migrates],
  [/^publish\w*(?:MavenLocal|Local)$|^publishM2$/, builds],
  [/^deploy:deploy-file$/, publishes],
  [
    /^(?:deploy(?::.*)?|release(?::(?:perform|prepare))?|publish\w*|jib(?::build)?|upload\w+|closeAndRelease\w*)$/,
    publishesPackage,
  ],
  [/^clean\w*$/, cleansBuild],
  [/^(?:spotless:?apply|\w*Format|fmt:format|versions:(?:set|use).*|scalafmt\w*)$/i, editsSources],
  [/^wrapper$/, editsFiles],
  [/^(?:init|archetype:generate)$/, scaffolds],
  [/^(?:\w*Test|test\w*|verify|check|jacoco.*|surefire:test|failsafe:.*|connected\w+)$/, runsTests],
  [/^(?:lint\w*|detekt\w*|\w+:?[cC]heck|checkstyle\w*)$/, checksSources],
  [/^(?:bootRun|spring-boot:run|quarkus:?[dD]ev|jetty:run)$/, serves],
  [
    /^(?:build|(?:assemble|compile|bundle|install|generate|process)[\w-]*|package|validate|\w*[jJ]ar|classes|javadoc|site|test-compile)$/,
    builds,
  ],
  [/^run$/, runsProjectCode],
  [/^(?:tasks|help(?::.*)?|projects|properties|dependenc.*|versions:display.*)$/, mayRunProjectCode],
];

const MIX_GOALS: GoalRules = [
  [/^ecto\.drop$/, dropsDatabase],
  [/^ecto\.reset$/, resetsDatabase],
  [/^ecto\.rollback$/, revertsMigration],
  [/^ecto\.create$/, createsDatabase],
  [/^ecto\.(?:migrate|setup|load)$/, migrates],
  [/^hex\.publish$/, publishesPackage],
  [/^hex\.retire$/, withdraws],
  [/^(?:deps\.(?:get|update)|local\.\w+|archive\.install|setup)$/, installsPackages],
  [/^(?:deps\.)?clean$/, cleansBuild],
  [/^(?:test|coveralls.*)$/, runsTests],
  [/^(?:credo|dialyzer|sobelow)$/, checksSources],
  [/^format$/, editsSources],
  [/^phx\.server$/, serves],
  [/^run$/, runsProjectCode],
  [/^help$/, mayRunProjectCode],
  [/^new$|\.(?:gen\.|new$)/, scaffolds],
  [/^(?:(?:deps\.)?compile|release|docs|assets\.\w+|phx\.digest)$/, builds],
];

const RAILS_GOALS: GoalRules = [
  [/^db:(?:drop|purge)(?::\w+)?$/, dropsDatabase],
  [/^db:(?:reset|migrate:reset|schema:load|structure:load|setup|truncate_all|seed:replant)(?::\w+)?$/, resetsDatabase],
  [/^db:(?:rollback|migrate:(?:down|redo))(?::\w+)?$/, revertsMigration],
  [/^(?:routes|about|stats|notes|db:(?:migrate:status|version|schema:dump)|zeitwerk:check)$/, runsProjectCode],
  [/^db:create(?::all)?$/, createsDatabase],
  [/^db:(?:migrate(?::\w+)?|prepare|test:prepare)$/, migrates],
  [/^db:seed$/, seeds],
  [/^(?:db|spec:db):fixtures:load$/, loadsFixtures],
  [/^(?:test(?::\w+)?|t|spec)$/, runsTests],
  [/^(?:assets:(?:clean|clobber)|(?:tmp|log)(?::cache)?:clear|clean|clobber)$/, cleansBuild],
  [/^(?:assets:precompile|build|compile)$/, builds],
  [/^release$/, publishesPackage],
  [/^deploy(?::\w+)?$/, deploys],
];

/** Each effect is reported once, under the name of the first goal that has it. */
function reportGoals(invocation: ProgramInvocation, rules: GoalRules, goals: readonly Value[]): void {
  const toolName = invocation.name;
  const effects = new Map<Effect, string>();
  for (const goal of goals) {
    // Gradle puts the path of a subproject before the name.
    const name = invocation.program.startsWith("gradle") ? goal.text.slice(goal.text.lastIndexOf(":") + 1) : goal.text;
    const effect = rules.find(([pattern]) => pattern.test(name))?.[1];
    if (!effect) (invocation.program.startsWith("mvn") ? reportPluginGoal : reportUnreadTask)(invocation, goal);
    else if (!effects.has(effect)) effects.set(effect, goal.text);
  }
  for (const [effect, goal] of effects) {
    invocation.name = `${toolName} ${goal}`;
    if (effect.key.startsWith("services:") && effect !== deploys) createDatabaseHandler(effect)(invocation);
    else invocation.report(effect);
  }
  invocation.name = toolName;
}

function analyseJvmGoals(invocation: ProgramInvocation): void {
  if (invocation.operands.length === 0)
    invocation.report(invocation.hasOption("--version") ? inspects : runsProjectCode);
  if (invocation.program === "sbt" && invocation.operands[0]?.text === "new") invocation.report(scaffolds);
  else reportGoals(invocation, JVM_GOALS, invocation.operands);
}

export function analyseRakeTasks(invocation: ProgramInvocation): void {
  const tasks = invocation.operands.filter(({ text }) => !/^\w+=|\/|\.rb(?::|$)/.test(text));
  reportGoals(invocation, RAILS_GOALS, tasks.length > 0 ? tasks : [createLiteral("default")]);
}

export const goalRunners: ProgramTable = {
  "mvn mvnw mvnd": {
    otherOptions: "switch",
    options:
      "-D|--define= -P= -T|--threads= -f|--file=use -s|--settings=use -pl|--projects= -rf= -l|--log-file=overwrite -v|--version -am -amd -ntp -fae -ff -fn -nsu",
    effects: analyseJvmGoals,
  },
  "gradle gradlew": {
    otherOptions: "switch",
    options: `-D= -P= -x|--exclude-task= -p|--project-dir=cwd -I|--init-script=script --tests= --configuration= --args=
      --type= --dsl= --test-framework= --group= --distribution-type= --gradle-distribution-url=
      --dependency= --console= --warning-mode= --gradle-version= --max-workers= -m|--dry-run -v|--version`,
    effects: analyseJvmGoals,
    when: { "--dry-run": runsProjectCode },
  },
  "sbt ant": { otherOptions: "switch", options: "-D= -f=use -sbt-jar= -sbt-version=", effects: analyseJvmGoals },
  mix: {
    stopAtOperand: true,
    effects: (invocation) => {
      const [first = createLiteral("run"), ...rest] = invocation.operands;
      const chainedTasks = rest
        .map((word) => ({ ...word, text: word.text.replace(/,$/, "") }))
        .filter(({ text }) => /^[a-z][\w.]*$/.test(text));
      if (rest.some(({ text }) => text === "--check-formatted" || text === "--dry-run"))
        invocation.report(checksSources);
      else reportGoals(invocation, MIX_GOALS, first.text === "do" ? chainedTasks : [first]);
    },
  },
  rake: {
    otherOptions: "switch",
    options: "-f|--rakefile=use -C|--directory=cwd --jobs=",
    effects: analyseRakeTasks,
    when: { "-T --tasks -n --dry-run": runsProjectCode },
  },
};
