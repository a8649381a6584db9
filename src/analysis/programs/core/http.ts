import { defineEffect, interactive, mayReadRemote, withWording } from "../../model/effects.ts";
import {
  collectTaint,
  createLiteral,
  createToken,
  createUnknownValue,
  joinValues,
  mergeTaint,
  sliceValue,
  type Taint,
  type Value,
  WHOLE_ENVIRONMENT,
} from "../../model/value.ts";
import { downloads, isLoopback, parseHostTarget, reportLeak } from "../../runtime/network.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import type { ProgramTable } from "../../spec/spec.ts";
import { acceptAnyOptions } from "../../spec/spec.ts";
import { probablyDestroys, runsUnknown } from "../../spec/unknown-program.ts";
import { getOutputWording } from "./existing-output.ts";

const deletesResource = defineEffect("network:delete", "high", "deletion", "network_write");
const deletesResources = defineEffect("network:deleteMany", "high", "deletion", "network_write");
const skipsTlsVerification = defineEffect("network:insecure", "medium", "network_read");
const routesThrough = { ...withWording(downloads, "routesThrough"), targetType: "host" } as const;
const redirectsHost = withWording(routesThrough, "redirectsHost");

interface HttpRequest {
  url: Value;
  method?: string;
  body: readonly Value[];
  headers: readonly Value[];
}

const AUTHENTICATION_HEADER = /^(?:(?:proxy-)?authorization|[\w-]*(?:key|token)|cookie)\s*:/i;
const URL_RANGE = /\[\d+-\d+\]/;
const NAMED_FILE = /^[^=@]*@/;
const TOKEN_ISSUERS = new Map(
  Object.entries({
    GH: "github",
    GITHUB: "github",
    AWS: "amazonaws",
    OPENAI: "openai",
    ANTHROPIC: "anthropic",
    STRIPE: "stripe",
    NPM: "npm",
  }),
);

/** A token in an authentication header is not a leak, unless its variable name indicates an issuer other than `host`. */
function getExposedTaint(header: Value, host: string): Taint | undefined {
  if (!header.taint || !AUTHENTICATION_HEADER.test(header.text)) return header.taint;
  const isForeign = (name: string): boolean =>
    name === WHOLE_ENVIRONMENT || !host.includes(TOKEN_ISSUERS.get(name.split("_")[0] as string) ?? "");
  return {
    secrets: header.taint.secrets?.filter((source) => source.includes("/")),
    credentials: header.taint.credentials?.filter(isForeign),
  };
}

const DESTRUCTIVE_ENDPOINT =
  /\/(?:_delete_by_query|(?:delete|clear|flush|reset)[-_]?(?:all|db|database|data)|(?:admin|db|database)\/reset|drop|truncate|purge|wipe)\b/i;
const DESTRUCTIVE_QUERY =
  /^(?:\w+=)?\s{0,40}((?:drop (?:table|database|schema|measurement)|truncate table|delete from) \S{1,80})/i;

/** Many services delete through POST, which only the endpoint's name or the query shows. */
function reportDestructiveRequest(invocation: ProgramInvocation, url: Value, body: readonly Value[]): void {
  const path = url.text.replace(/^(?:\w+:\/\/)?[^/]*/, "").split("?")[0] as string;
  const verb = DESTRUCTIVE_ENDPOINT.exec(path)?.[0] ?? DESTRUCTIVE_QUERY.exec(body[0]?.text ?? "")?.[1];
  if (verb) invocation.report(probablyDestroys, [parseHostTarget(url)], { verb });
}

function analyseRequest(invocation: ProgramInvocation, { url, method, body, headers }: HttpRequest): Value {
  if (/^file:/i.test(url.text)) return invocation.read({ ...url, text: url.text.replace(/^file:(?:\/\/[^/]*)?/i, "") });
  invocation.consumeBudget("words", body.length + headers.length);
  const host = parseHostTarget(url);
  const effectiveMethod = method?.toUpperCase() ?? (body.length > 0 ? "POST" : "GET");
  const exposedTaint = headers.reduce(
    (taint, header) => mergeTaint(taint, getExposedTaint(header, host.value)),
    collectTaint([url, ...body]),
  );
  if (effectiveMethod === "DELETE") {
    const resource = /^[^/]*(\/[^?]*)/.exec(url.text.replace(/^\w+:\/\//, ""))?.[1] ?? "/";
    const context = invocation.createChildContext(invocation.name, { stdin: null });
    const { inLoop, isRepeated } = invocation.frame;
    const isLocal = isLoopback(host) && invocation.frame.executionHost?.type !== "remote";
    const isBulk =
      (url.known ? isRepeated && /\/\d+$/.test(resource) : inLoop || isRepeated) || URL_RANGE.test(resource);
    // Only the part before the first variable is the same in every request.
    if (isBulk)
      context.report(deletesResources, [host], { resource: resource.replace(/(?<=\/)(?:[^/]*[$`{[].*|\d+$)/s, "") });
    else
      context.report(
        isLocal && !/\*|\/_all\b/.test(resource) ? { ...deletesResource, risk: "medium" } : deletesResource,
        [host],
        { resource },
      );
  } else if (/^(?:GET|HEAD|OPTIONS)$/.test(effectiveMethod) && body.every(({ known }) => known))
    invocation.report(downloads, [invocation.toTarget(url, "host")]);
  else invocation.upload(url, createUnknownValue("", exposedTaint));
  if (!/^(?:GET|HEAD|OPTIONS|DELETE)$/.test(effectiveMethod)) reportDestructiveRequest(invocation, url, body);
  reportLeak(invocation.frame, exposedTaint, [host], invocation.name);
  return createUnknownValue(url.text, { downloads: [host.value] });
}

/** `defaultName` is for a URL that ends in a directory. */
function getRemoteFileName(url: Value, defaultName?: string): Value {
  if (/^\$\(|^\{\}$/.test(url.text)) return createToken("…");
  const name = /^[^/]*\/(?:[^?#]*\/)?([^?#/]*)/.exec(url.text.replace(/^\w+:\/\//, ""))?.[1] || defaultName;
  if (name === undefined || URL_RANGE.test(name)) return createToken("…");
  return url.known || /^[\w.-]+$/.test(name) ? createLiteral(name) : createToken(name);
}

/** Reads the file that `@file` or `name=@file` refers to. */
function readFileReferences(invocation: ProgramInvocation, values: readonly Value[], marker: RegExp): Value[] {
  return values.map((value) => {
    const prefix = marker.exec(value.text)?.[0];
    if (prefix === undefined) return value;
    const path = sliceValue(value, prefix.length);
    return invocation.read({ ...path, text: path.text.replace(/;(?:type|filename)=.*/s, "") });
  });
}

/** The hosts that curl connects to in place of the one in the URL. */
function reportRoute(invocation: ProgramInvocation): void {
  for (const proxy of invocation.getOptionValues("-x --socks5 --socks5-hostname"))
    if (proxy.text !== "") invocation.report(routesThrough, [proxy]);
  for (const mapping of invocation.getOptionValues("--resolve --connect-to")) {
    const prefix = /^[^:]*:[^:]*:(?=[^:])/.exec(mapping.text)?.[0];
    if (prefix) invocation.report(redirectsHost, [sliceValue(mapping, prefix.length)]);
  }
}

function analyseCurl(invocation: ProgramInvocation): void {
  const data = [
    ...readFileReferences(invocation, invocation.getOptionValues("-d --data-binary --data-ascii --json"), /^@/),
    ...readFileReferences(invocation, invocation.getOptionValues("--data-urlencode"), NAMED_FILE),
    ...readFileReferences(invocation, invocation.getOptionValues("-F"), /^[^=]*=[@<]/),
    ...invocation.getOptionValues("--data-raw --form-string"),
    ...invocation.getOptionValues("-T").map((path) => invocation.read(path.text === "." ? "-" : path)),
  ];
  const authenticationHeaders = invocation
    .getOptionValues("-u --oauth2-bearer -b")
    .map((value) => joinValues(["Authorization: ", value]));
  const headers = [
    ...readFileReferences(invocation, invocation.getOptionValues("-H"), /^@/),
    ...readFileReferences(invocation, invocation.getOptionValues("--url-query"), NAMED_FILE),
    ...invocation.getOptionValues("-A -e"),
    ...authenticationHeaders,
  ];
  const method = invocation.getOptionValue("-X")?.text ?? (invocation.hasOption("-G -I") ? "GET" : undefined);
  const outputs = invocation.getOptionValues("-o");
  const directory = invocation.getOptionValue("--output-dir") ?? createLiteral(".");
  for (const path of invocation.getOptionValues("-K"))
    invocation.recordUnknown("shell:unknown.script", { path: path.text });
  for (const format of readFileReferences(invocation, invocation.getOptionValues("-w"), /^@/)) {
    if (format.text.includes("%output{")) invocation.recordUnknown("shell:unknown.option", { option: "--write-out" });
  }
  reportRoute(invocation);
  if (invocation.hasOption("-k")) invocation.report(skipsTlsVerification);
  if (invocation.hasOption("--unix-socket -Q"))
    invocation.recordUnknown("shell:unknown.option", {
      option: invocation.hasOption("-Q") ? "--quote" : "--unix-socket",
    });
  for (const [index, url] of [...invocation.operands, ...invocation.getOptionValues("--url")].entries()) {
    const content = analyseRequest(invocation, { url, method, body: data, headers });
    const output = outputs[index] ?? (invocation.hasOption("-O") ? getRemoteFileName(url) : undefined);
    if (!output || /^(?:-|\/dev\/stdout)$/.test(output.text)) invocation.print(content);
    else
      invocation.overwrite(
        invocation.hasOption("--output-dir") ? joinValues([directory, "/", output]) : output,
        content,
        { wording: invocation.getOptionValue("-C")?.text === "-" ? "resumesDownload" : undefined },
      );
  }
}

function analyseWget(invocation: ProgramInvocation): void {
  const body = [
    ...invocation.getOptionValues("--post-data --body-data"),
    ...invocation.getOptionValues("--post-file --body-file").map((path) => invocation.read(path)),
  ];
  const listedUrls = invocation
    .getOptionValues("-i")
    .map((path) => createUnknownValue("$(stdin)", invocation.read(path).taint));
  const output = invocation.getOptionValue("-O");
  if (invocation.hasOption("--no-check-certificate")) invocation.report(skipsTlsVerification);
  if (invocation.getOptionValues("-e").some(({ text }) => !/^robots\s*=/.test(text)))
    invocation.recordUnknown("shell:unknown.option", { option: "--execute" });
  for (const url of [...invocation.operands, ...listedUrls]) {
    const content = analyseRequest(invocation, {
      url,
      method: invocation.getOptionValue("--method")?.text,
      body,
      headers: invocation.getOptionValues("--header -U"),
    });
    if (output && /^(?:-|\/dev\/stdout)$/.test(output.text)) invocation.print(content);
    else if (output)
      invocation.overwrite(output, content, { wording: invocation.hasOption("-c") ? "resumesDownload" : undefined });
    else if (!invocation.hasOption("--spider"))
      invocation.create(
        joinValues([
          invocation.getOptionValue("-P") ?? ".",
          "/",
          invocation.hasOption("-r -m -p") ? createToken("…") : getRemoteFileName(url, "index.html"),
        ]),
        content,
      );
  }
}

function analyseHttpie(invocation: ProgramInvocation): void {
  const method = /^(?:GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE)$/i.exec(invocation.operands[0]?.text ?? "")?.[0];
  const [address, ...items] = invocation.operands.slice(method ? 1 : 0);
  if (!address) return;
  const url = address.text.startsWith(":") ? joinValues(["localhost", address]) : address;
  const isHeader = ({ text }: Value): boolean => /^[\w-]+(?::(?!=)|==)/.test(text);
  const piped = invocation.stdin && !invocation.hasOption("-I") ? [invocation.stdin] : [];
  const body = [
    ...readFileReferences(
      invocation,
      items.filter((item) => !isHeader(item)),
      /^[\w-]*:?=?@/,
    ),
    ...invocation.getOptionValues("--raw"),
    ...piped,
  ];
  const content = analyseRequest(invocation, { url, method, body, headers: items.filter(isHeader) });
  if (invocation.hasOption("-d") && !invocation.hasOption("-o")) invocation.create(getRemoteFileName(url), content);
  else invocation.print(content);
}

export const httpPrograms: ProgramTable = {
  curl: {
    options: `-s|--silent -S|--show-error -f|--fail -L|--location -I|--head -i|--include -v|--verbose -k|--insecure -G|--get
      -O|--remote-name|--remote-name-all -J|--remote-header-name -g|--globoff -N|--no-buffer -n|--netrc -[0146#qRZljBV] -X|--request=
      -H|--header= -d|--data= --data-binary= --data-ascii= --data-raw= --data-urlencode= --json= -F|--form= --form-string=
      -T|--upload-file= -o|--output= --output-dir= --url= --url-query= -u|--user= --oauth2-bearer= -A|--user-agent= -e|--referer=
      -b|--cookie= -c|--cookie-jar=overwrite -D|--dump-header=overwrite --trace=overwrite --trace-ascii=overwrite --stderr=overwrite
      -w|--write-out= -m|--max-time= --connect-timeout= --retry= --retry-delay= --retry-max-time= --retry-all-errors
      --retry-connrefused -x|--proxy= -U|--proxy-user= --noproxy= --socks5= --socks5-hostname= --resolve= --connect-to= --interface= -r|--range=
      -C|--continue-at= -z= --limit-rate= --max-redirs= --max-filesize= --proto= --proto-redir= --tlsv1 --tlsv1.2 --tlsv1.3 --http1.1
      --http2 --http3 --compressed --create-dirs --fail-with-body --fail-early --progress-bar --no-progress-meter --path-as-is
      --ipv4 --ipv6 --basic --digest --ntlm --negotiate --anyauth --ssl --ssl-reqd --raw --parallel --no-keepalive --aws-sigv4=
      --cacert=use --capath=use -E|--cert=use --key=use --netrc-file=use -K|--config=use --unix-socket= -Q|--quote=`,
    effects: analyseCurl,
  },
  "wget wget2": {
    options: `-q|--quiet -v|--verbose -nv|--no-verbose -c|--continue -N|--timestamping -nc|--no-clobber -S|--server-response
      -r|--recursive -m|--mirror -p|--page-requisites -k|--convert-links -np|--no-parent -nd -nH -[EHxb46] -O|--output-document=
      -P|--directory-prefix= -o|--output-file=overwrite -a=append -i|--input-file= -t|--tries= -T|--timeout= -w|--wait= -l|--level=
      -A|--accept= -R|--reject= -D|--domains= -U|--user-agent= -e|--execute= --header= --method= --post-data= --post-file=
      --body-data= --body-file= --user= --password= --http-user= --http-password= --referer= --spider --show-progress --progress=
      --no-check-certificate --https-only --content-disposition --limit-rate= --cut-dirs= --max-redirect= --max-threads= --retry-connrefused
      --waitretry= --load-cookies=use --save-cookies=overwrite --adjust-extension --no-cache --no-proxy`,
    effects: analyseWget,
  },
  httpie: acceptAnyOptions((invocation) =>
    /^(?:cli|plugins)$/.test(invocation.args[0]?.text ?? "")
      ? invocation.report(runsUnknown)
      : void invocation.run(["http", ...invocation.args]),
  ),
  "http https xh xhs": {
    options: `-j|--json -f|--form --multipart -b|--body -h|--headers -v|--verbose -q|--quiet -F|--follow -S|--stream -d|--download
      -I|--ignore-stdin --check-status -p|--print= --pretty= -a|--auth= -A|--auth-type= --timeout= --verify= --session= --raw=
      -o|--output=overwrite --proxy= --offline --curl`,
    dryRun: "--offline --curl",
    dryRunEffects: [
      withWording(mayReadRemote, "preparesRequest"),
      (invocation) => void readFileReferences(invocation, invocation.operands, /^[\w-]*:?=?@/),
    ],
    effects: analyseHttpie,
  },
  "aria2c axel": {
    options:
      "-[cqaZ] -j= -i|--input-file=read -U= -x= -s= -n= -d|--dir=create -o|--out= --allow-overwrite=? --checksum= --ftp-user= --ftp-passwd= --max-download-limit=",
    operands: "download",
    effects: (invocation) => {
      if (invocation.hasOption("-i")) invocation.download(createUnknownValue("$(stdin)"));
      const options = getOutputWording(invocation, "--allow-overwrite -c");
      for (const path of invocation.getOptionValues("-o")) invocation.overwrite(path, undefined, options);
    },
  },
  "lynx w3m links elinks": {
    options: "-dump -source -listonly -nolist -width=",
    wordOptions: true,
    effects: (invocation) => {
      if (invocation.operands.length === 0) invocation.report(interactive);
      for (const address of invocation.operands) {
        // A local page can still redirect to a server.
        if (/^[\w-]+\.html?$|^\.{0,2}\/(?!\/)/.test(address.text)) {
          invocation.read(address);
          invocation.report(mayReadRemote);
        } else invocation.download(address);
      }
    },
  },
};
