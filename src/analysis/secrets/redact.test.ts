import { expect, test } from "vitest";
import { redactSecrets } from "./redact.ts";

// Every value is made up. «» marks what must be redacted.
const WITH_SECRETS = String.raw`
curl -H "Authorization: Bearer «made-up-1»" https://example.invalid
curl -H 'authorization: «madeup»' https://example.invalid
curl -H 'X-Api-Key: «madeup»' -H 'Accept: text/plain' https://example.invalid
curl -H "PRIVATE-TOKEN: «madeup»" https://example.invalid
curl -H 'Cookie: «sid=madeup; a=b»' https://example.invalid
curl -su me:«madeup» https://example.invalid
curl "https://example.invalid/a?page=2&access_token=«madeup»&b=1"
curl -d '{"user": "me", "password": "«made up»"}' https://example.invalid
curl -d "{\"clientSecret\":\"«madeup»\"}" https://example.invalid
git push https://me:«made@up»@example.invalid/r.git
psql postgres://app:«madeup»@db/app -c 'select 1'
export STRIPE_KEY=«madeup»; npm test
PGPASSWORD='«made up»' psql
$env:API_TOKEN = "«madeup»"
tool --token «madeup» --api-key=«madeup2» --verbose
mysql -u root -p«madeup» shop
sshpass -p «madeup» ssh host
docker login -u me -p «madeup»
echo «madeup» | docker login -u me --password-stdin
redis-cli -h db -a «madeup» ping
aws configure set aws_secret_access_key «made/up+1»
npm config set //example.invalid/:_authToken «madeup»
gh secret set DEPLOY --body "«madeup»"
kubectl create secret generic db --from-literal=value=«madeup»
psql -c "ALTER USER app PASSWORD '«madeup»'"
openssl enc -aes256 -passin «pass:madeup»
deploy «ghp_madeupmadeupmadeup00» now
+db_password: «madeup»`;

const WITHOUT_SECRETS = `
curl -H "Authorization: Bearer $TOKEN" https://example.invalid:8080/a@b
git clone ssh://git@example.invalid:22/r.git
git commit -m "Refresh the token before it expires"
docker login --password-stdin < file
sort --key 2 data.txt
export GITHUB_TOKEN=$(gh auth token)
TOKEN_FILE=token.txt tool --key ./certs/dev.key
mkdir -p src && ssh -p 22 host
git checkout 5c8d4a4f00000000000000000000000000000000
pip install sk-learn-extras-for-everyone
python3 -c "print(sorted(rows, key=len))"
gh auth status && gh secret list`;

test.each(WITH_SECRETS.trim().split("\n"))("redacts %s", (line) => {
  expect(redactSecrets(line.replace(/[«»]/g, ""))).toBe(line.replace(/«.*?»/g, "[REDACTED]"));
});

test.each(WITHOUT_SECRETS.trim().split("\n"))("keeps %s", (line) => {
  expect(redactSecrets(line)).toBe(line);
});

test("redacts the body of a private key", () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} OPENSSH PRIVATE KEY-----`);
  expect(redactSecrets(`${begin}\nmadeup\n${end}\nls`)).toBe(`${begin}[REDACTED]${end}\nls`);
});
