import {
  changesLocal,
  changesNoFile,
  defineEffect,
  deletesData,
  inspects,
  processesText,
  publishes,
  readsRemote,
  showsSecret,
  withWording,
} from "../../model/effects.ts";
import { createLiteral, createUnknownValue, joinValues, mergeTaint, type Value } from "../../model/value.ts";
import type { ProgramInvocation } from "../../spec/program-invocation.ts";
import { defineRead, type ProgramTable, type Spec } from "../../spec/spec.ts";
import { reportHeuristicEffects } from "../../spec/unknown-program.ts";
import { getOutputWording } from "./existing-output.ts";
import { printToken } from "./printing.ts";
import { readInputs, summariseInputs } from "./text.ts";

export const generatesKey = defineEffect("effects:generatesKey", "medium", "creation");

function printDecoded(invocation: ProgramInvocation, input: Value | undefined, encoding?: BufferEncoding): void {
  invocation.taint = mergeTaint(invocation.taint, { decoded: true });
  if (input?.known && encoding)
    invocation.print({
      ...createLiteral(Buffer.from(input.text.replace(/\s/g, ""), encoding).toString()),
      taint: invocation.taint,
    });
}

function analyseEncoder(invocation: ProgramInvocation): void {
  const [input] = readInputs(invocation);
  if (invocation.hasOption("-d"))
    printDecoded(invocation, input, invocation.program === "base64" ? "base64" : undefined);
}

function analyseXxd(invocation: ProgramInvocation): void {
  const [input] = readInputs(invocation, invocation.operands.slice(0, 1));
  if (invocation.hasOption("-r")) printDecoded(invocation, input, invocation.hasOption("-p") ? "hex" : undefined);
  if (invocation.operands[1])
    invocation.overwrite(invocation.operands[1], undefined, {
      wording: invocation.hasOption("-r") ? "patchesFile" : undefined,
    });
}

const OPENSSL_FILE_OPTIONS =
  "-in= -out=overwrite -keyout=overwrite -key=use -inkey=use -signkey=use -CA=use -CAkey=use -CAfile=use -config=use";

/** OpenSSL has single-dash long options, too many to list, so unlisted ones are parsed as switches. */
function defineOpensslCommand(effects: (invocation: ProgramInvocation) => void): Spec {
  return {
    options: `${OPENSSL_FILE_OPTIONS} -noout -pubout -pubin -text -d -connect= -base64 -hex -binary -a -A -e -r -md5 -sha1 -sha256
      -sha512 -dates -startdate -enddate -subject -issuer -serial -fingerprint -modulus -pubkey -sigopt= -inform= -outform= -ext= -checkend= -genkey`,
    otherOptions: "switch",
    wordOptions: true,
    effects,
  };
}

/** With `-out`, OpenSSL converts its input and shows nothing. */
function reportInspection(invocation: ProgramInvocation): void {
  invocation.report(invocation.hasOption("-out") ? processesText : inspects);
}

function analyseKeyCommand(invocation: ProgramInvocation): void {
  const path = invocation.getOptionValue("-in");
  const hidesPrivateKey =
    invocation.hasOption("-pubout -pubin -out") || (invocation.hasOption("-noout") && !invocation.hasOption("-text"));
  reportInspection(invocation);
  if (path && hidesPrivateKey) invocation.use(path);
  else if (path) invocation.read(path);
}

function analyseCipher(invocation: ProgramInvocation): void {
  const [input] = readInputs(invocation, invocation.getOptionValues("-in"));
  if (invocation.hasOption("-d"))
    printDecoded(invocation, input, invocation.name.endsWith("base64") ? "base64" : undefined);
}

function analyseTlsClient(invocation: ProgramInvocation): void {
  const address = invocation.getOptionValue("-connect") ?? invocation.operands[0] ?? createLiteral("localhost");
  if (invocation.stdin && !(invocation.stdin.known && invocation.stdin.text.trim().length <= 1))
    invocation.upload(address, invocation.stdin);
  else invocation.download(address);
}

function useInputFiles(invocation: ProgramInvocation): void {
  reportInspection(invocation);
  for (const path of invocation.getOptionValues("-in")) invocation.use(path, { wording: "readsCertificate" });
}

function analyseKeyGeneration(invocation: ProgramInvocation): void {
  if (invocation.hasOption("-noout") && !invocation.hasOption("-genkey")) useInputFiles(invocation);
  else invocation.report(invocation.hasOption("-out -keyout") ? generatesKey : withWording(generatesKey, "printsKey"));
}

function analyseSshKeygen(invocation: ProgramInvocation): void {
  const file = invocation.getOptionValue("-f");
  if (invocation.hasOption("-l -y -F -B -L -e -Q")) {
    invocation.report(inspects);
    if (file) invocation.use(file);
  } else if (invocation.hasOption("-R"))
    invocation.report(withWording(changesLocal, "removesHostKey"), invocation.getOptionValues("-R"));
  else if (invocation.hasOption("-H"))
    invocation.edit(file ?? joinValues([invocation.getVariable("HOME"), "/.ssh/known_hosts"]));
  else if (invocation.hasOption("-Y")) reportHeuristicEffects(invocation, invocation.args);
  else if (invocation.hasOption("-p -c") && file) invocation.edit(file);
  else
    invocation.overwrite(
      file ??
        joinValues([invocation.getVariable("HOME"), `/.ssh/id_${invocation.getOptionValue("-t")?.text ?? "ed25519"}`]),
      createUnknownValue("key"),
      getOutputWording(invocation),
    );
}

/** Without a listed command, gpg decrypts its input. An unlisted option may be another command. */
function analyseDefaultCommand(invocation: ProgramInvocation): void {
  if (invocation.parsed.unknownOptions.length === 0) {
    analyseDecryption(invocation);
    return;
  }
  printDecoded(invocation, readInputs(invocation)[0]);
  invocation.report(withWording(showsSecret, "mayShowSecrets"));
}

function analyseEncryption(invocation: ProgramInvocation): void {
  readInputs(invocation);
  if (invocation.hasOption("-s -b --clearsign")) invocation.report(withWording(generatesKey, "signsData"));
  if (!invocation.hasOption("-o") && invocation.operands[0])
    invocation.create(
      joinValues([
        invocation.operands[0],
        invocation.hasOption("-a --clearsign") ? ".asc" : invocation.hasOption("-b") ? ".sig" : ".gpg",
      ]),
      createUnknownValue("", invocation.taint),
    );
}

function analyseDecryption(invocation: ProgramInvocation): void {
  printDecoded(invocation, readInputs(invocation)[0]);
  const writesFile = /^(?!-$|\/dev\/)./.test(invocation.getOptionValue("-o")?.text ?? "");
  invocation.report(withWording(showsSecret, writesFile ? "decryptsToFile" : "outputsDecrypted"), invocation.operands);
}

/** The listed commands print no private key. */
function analyseKeytool(invocation: ProgramInvocation): void {
  const store = invocation.getOptionValue("-keystore") ?? joinValues([invocation.getVariable("HOME"), "/.keystore"]);
  const isListed = invocation.parsed.unknownOptions.length === 0;
  if (isListed && invocation.hasOption("-delete")) invocation.report(deletesData, invocation.getOptionValues("-alias"));
  if (isListed && invocation.hasOption("-genkeypair")) invocation.report(generatesKey);
  if (isListed && invocation.hasOption("-delete -genkeypair -storepasswd -keypasswd"))
    invocation.edit(store, { wording: invocation.hasOption("-genkeypair") ? "addsEntry" : undefined });
  else if (isListed && invocation.hasOption("-list")) invocation.use(store, { wording: "readsCertificate" });
  else if (isListed && invocation.hasOption("-printcert")) invocation.report(inspects);
  else reportHeuristicEffects(invocation, invocation.args);
}

export const cryptoPrograms: ProgramTable = {
  "base64 base32 base58 basenc gbase64": {
    options:
      "-d|-D|--decode -w|--wrap= -b= -i -o|--output=overwrite --ignore-garbage --base64 --base64url --base32 --base16",
    effects: analyseEncoder,
  },
  xxd: { options: "-r|-revert -p|-ps|-plain -[abeiu] -c|-cols= -g= -l|-len= -s= -o=", effects: analyseXxd },
  uuencode: {
    options: "-m -o=overwrite",
    effects: (invocation) => void readInputs(invocation, invocation.operands.slice(0, -1)),
  },
  openssl: {
    commands: {
      "version list ciphers help speed prime": { ...defineRead("-[av]"), wordOptions: true },
      "rand passwd": {
        ...defineOpensslCommand((invocation) => {
          invocation.report(invocation.hasOption("-out") ? processesText : changesNoFile);
          printToken(invocation);
        }),
        operands: "text",
      },
      "dgst md5 sha1 sha256 sha512": defineOpensslCommand(summariseInputs),
      "x509 crl verify": defineOpensslCommand(useInputFiles),
      // It prints any DER or PEM file, including a private key.
      asn1parse: defineOpensslCommand((invocation) => void readInputs(invocation, invocation.getOptionValues("-in"))),
      "req genrsa genpkey ecparam dhparam": defineOpensslCommand(analyseKeyGeneration),
      "rsa ec pkey pkcs8 pkcs12": defineOpensslCommand(analyseKeyCommand),
      "enc base64 aes-256-cbc aes-128-cbc des3 pkeyutl rsautl smime": defineOpensslCommand(analyseCipher),
      s_client: defineOpensslCommand(analyseTlsClient),
    },
  },
  "ssh-keygen": {
    options: "-[lyBLeQpcqvoHA] -f= -t= -b= -C= -N= -P= -E= -m= -a= -F= -R= -Y=",
    effects: analyseSshKeygen,
  },
  keytool: {
    options: `-list -printcert -delete -genkeypair|-genkey -storepasswd -keypasswd -v -rfc -noprompt -keystore= -file=use -alias=
      -storepass= -keypass= -new= -storetype= -keyalg= -keysize= -validity= -dname=`,
    wordOptions: true,
    effects: analyseKeytool,
  },
  "ssh-add": {
    options: "-[lLdDkKqc] -t= --apple-use-keychain",
    operands: "use",
    effects: withWording(changesLocal, "changesAgentKeys"),
    when: { "-l -L": inspects, "-d -D": withWording(changesLocal, "removesAgentKeys") },
  },
  "ssh-agent": {
    options: "-[sck] -t=",
    stopAtOperand: true,
    effects: [
      changesLocal,
      (invocation) =>
        invocation.operands.length > 0
          ? invocation.run(invocation.operands)
          : invocation.print("export SSH_AUTH_SOCK SSH_AGENT_PID"),
    ],
  },
  // Without `-d`, it encrypts.
  age: {
    options: `-d|--decrypt -e|--encrypt -p|--passphrase -a|--armor -r|--recipient= -R|--recipients-file=use -i|--identity=use
      -o|--output=overwrite`,
    effects: (invocation) =>
      invocation.parsed.unknownOptions.length > 0 ? analyseDefaultCommand(invocation) : void readInputs(invocation),
    when: { "-d": analyseDecryption },
  },
  "gpg gpg2": {
    options: `-k|--list-keys|--list-public-keys -K|--list-secret-keys --fingerprint --list-sigs --show-keys --verify --export
      --export-secret-keys|--export-secret-key|--export-secret-subkeys --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-keys
      --delete-keys|--delete-key --import --gen-key|--full-gen-key|--quick-gen-key|--generate-key|--full-generate-key|--quick-generate-key --recv-keys|--locate-keys|--recv-key|--search-keys
      --send-keys -d|--decrypt -e|--encrypt -c|--symmetric -s|--sign -b|--detach-sign --clearsign --dearmor -a|--armor -[qvp] --batch --yes
      --quiet --no-tty --with-colons -o|--output=overwrite -r|--recipient= -u|--local-user= --keyserver= --keyid-format= --homedir=
      --keyring= --no-default-keyring --passphrase= --passphrase-file=use --passphrase-fd= --pinentry-mode= --cipher-algo= --trust-model=`,
    unmodelledOptions: "--keyserver --homedir --keyring",
    operandsAreNames: true,
    effects: analyseDefaultCommand,
    when: {
      "--dearmor": (invocation) => void readInputs(invocation),
      "-k -K --fingerprint --list-sigs --show-keys --verify --export": inspects,
      "--export-secret-keys": showsSecret,
      "--delete-secret-keys": deletesData,
      "--delete-keys --import": changesLocal,
      "--gen-key": withWording(changesLocal, "addsKey"),
      "--recv-keys": [readsRemote, withWording(changesLocal, "addsKey")],
      "--send-keys": publishes,
      "-d": analyseDecryption,
      "-e -c -s -b --clearsign": analyseEncryption,
    },
  },
};
