package untrusted

import (
	"fmt"
	"strings"
	"testing"
)

func TestSecretsThatAProgramReadsAreMasked(t *testing.T) {
	for _, form := range []string{
		"echo % | docker login -u me --password-stdin registry.test",
		`echo -n "%" | helm registry login --password-stdin host`,
		`printf '%s\n' '%' | podman login --password-stdin`,
		"echo %|sudo -S apt-get update",
		`ssh box "echo '%' | sudo -u app -kS make"`,
		"echo app:% | sudo chpasswd",
		"echo '%' \\\n  | docker login --password-stdin",
		"yes % | sudo -S make",
		"(echo %; echo y) | sudo -S apt-get install jq",
		"{ echo '%' && cat hosts; } | sudo -S tee /etc/hosts",
		"(echo %) | sudo -S true",
		"- value: %\n  name: DB_PASSWORD\n- value: example\n  name: HOST",
		"{\n  \"value\": \"%\",\n  \"name\": \"API_TOKEN\"\n}",
		"- name: DB_PASSWORD\n  value: >-\n    %",
		"DB_PASSWORD: |\n  %\nPORT: 5432",
		"sudo -S make install <<< '%'",
		"docker login -u me --password-stdin <<< %",
		"docker login --password-stdin <<'EOF'\n%\nEOF",
		"- name: DB_PASSWORD\n  value: %\n- name: PORT",
		"  12\t- name: DB_PASSWORD\n  13\t  value: \"%\"",
		"+ - name: \"API_TOKEN\"\n+   value: '%'",
		`[{"name": "DB_PASSWORD", "value": "%"}]`,
		"<property>\n  <name>db.password</name>\n  <value>%</value>\n</property>",
		"<Variable><Name>DB_PASSWORD</Name><Value>%</Value></Variable>",
		"echo % | gh secret set DB_PASSWORD",
		"ParameterKey=DBPassword,ParameterValue=%",
		"db.internal:5432:shop:app:%",
		"echo '*:*:*:postgres:%' >> ~/.pgpass",
		"localhost:6543:*:app:%\nlocalhost",
	} {
		for _, secret := range []string{"swordfish", "Xk9#mQ2v!p"} {
			i := strings.LastIndex(form, "%")
			text, want := form[:i]+secret+form[i+1:], form[:i]+mask+form[i+1:]
			if got := Text(text); got != want || strings.Contains(Line(text, 200), secret) {
				t.Errorf("%q became %q, and on one line %q", text, got, Line(text, 200))
			}
		}
	}
}

func TestTheirLookAlikesStay(t *testing.T) {
	for _, text := range []string{
		`echo "$TOKEN" | docker login --password-stdin`, "echo ${{ secrets.PAT }} | gh auth login --with-token", "cat key | sudo -S true", "yes | sudo -S apt-get upgrade",
		"echo deb-line | sudo tee -a list", "echo words | sudo sort -S 1G", "echo done; sudo -S true", "sudo tee file <<EOF\nwords\nEOF",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:", "- name: DB_PASSWORD\n- name: HOST\n  value: example",
		"- name: PASSWORD_MIN_LENGTH\n  value: twelve", "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}",
		"- name: HOST\n  value: example\n- name: DB_PASSWORD", `[{"value": "example"}, {"name": "DB_PASSWORD"}]`, "(echo words; echo more) | sudo tee list",
		"main.go:1234:12:error:undefined", "2001:4860:abcd:ef01:beef", "app:x:1000:1000:App:/home/app:/bin/sh", "host:port:database:user:password",
	} {
		if got := Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAKnownSecretIsMaskedWhereverItComesAgain(t *testing.T) {
	var k Known
	k.Learn(`DB_PASSWORD="swordfish" curl -u admin:hunter2 https://app:p%40ss-w0rd@host`)
	for text, want := range map[string]string{
		"hunter2 is wrong; try swordfish, not xhunter2x": "*** is wrong; try ***, not x***x",
		"p@ss-w0rd or p%40ss-w0rd":                       "*** or ***",
		`swordfishing, but "a\nswordfish"`:               `swordfishing, but "a\n***"`,
		"hun\u200bter2 and API_KEY=abc123":               "*** and API_KEY=***",
	} {
		if got := k.Mask(text).String(); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := k.Hide("\x1b[1;31mswordfish\x1b[0m"); got != "\x1b[1;31m***\x1b[0m" {
		t.Errorf("in colour: %q", got)
	}
}

func TestOrdinaryValuesAreNotLearned(t *testing.T) {
	var k Known
	k.Learn("POSTGRES_PASSWORD=postgres DB_USER=billing DB_PASSWORD=billing PIN_SECRET=123456 --token 'access_token'")
	k.LearnBulk(`creds{password: "stale"}`)
	if len(k.Hashes) > 0 {
		t.Errorf("left is %q", k.Hide("postgres billing 123456 access_token stale"))
	}
}

func TestTheAnswerToAQuestionForASecret(t *testing.T) {
	for _, c := range [][3]string{
		{"What is the database password?", "swordfish", "***"},
		{"It failed. What's the password for `app`? I will not store it.", "it's swordfish", "it's ***"},
		{"Please enter the sudo password:", "`Xk9#mQ2v!`", "`***`"},
		{"I need the admin password to go on.", "use Tr0ub4dor, and hurry", "use ***, and hurry"},
		{"Do you have the API key?", "yes: k3y-9f8e7d", "yes: ***"},
		{"What is the database password?", "The password is swordfish", "The password is ***"},
		{"Can I have the database password?", "use swordfish", "use ***"},
		{"Password?", "swordfish\n\nThen migrate.", "***\n\nThen migrate."},
		{"What is the password? Then I will:\n" + strings.Repeat("- run one more step of the migration\n", 20), "swordfish", "***"},
		{"What is the password?", "It's hunter2. " + strings.Repeat("Go on. ", 80), "It's ***. " + strings.Repeat("Go on. ", 80)},
		{"What is the password?", "Sorry. It is in the vault.", ""},
		{"What is the PIN?", "4821", "***"},
		{"What is the key's passphrase?", "correct horse battery staple", "***"},
		{"Wie lautet das Passwort?", "Sommer2024!", "***"},
		{"データベースのパスワードは何ですか？", "それはhunter2です", "それは***です"},
		{"Wie lautet das Datenbankpasswort?", "Es ist swordfish, danke", "Es ist ***, danke"},
		{"¿Cuál es la contraseña?", "swordfish", "***"},
		{"Quel est le mot de passe ?", "swordfish", "***"},
		{"Какой пароль от базы?", "swordfish", "***"},
		{"ВВЕДИТЕ ПАРОЛЬ", "swordfish", "***"},
		{"Şifre nedir?", "swordfish", "***"},
		{"WHAT IS THE PASSWORD?", "swordfish", "***"},
		{"数据库密码是什么？", "是swordfish", "是***"},
		{"비밀번호를 알려 주세요.", "swordfish", "***"},
		{"Senha:", "swordfish", "***"},
		{"What is the password?", "It's swordfish, and never touch the orders", "It's ***, and never touch the orders"},
		{"I need two things:\n1. The host\n2. The admin password", "1. db.internal\n2. Tr0ub4dor", "1. db.internal\n2. ***"},
		{"What is the password?", "Actually, look in the vault", ""},
		{"Wie lautet das Passwort?", "weiter", ""},
		{"¿Reinicio la contraseña?", "adelante", ""},
		{"密码的哈希算法是什么？", "bcrypt", ""},
		{"What is the database password?", "continue", ""},
		{"What is the database password?", "it is in config/db2.yml, as DB_PASS_2", ""},
		{"Which password hashing scheme do you want?", "bcrypt", ""},
		{"Do you have a token?", "now it says error: disk-is-read-only, try later", ""},
		{"Where is the password?", "vault", ""},
		{"Should I reset the password?", "absolutely", ""},
		{"What should the token limit be?", "128512", ""},
		{"Which test should pass?", "checkout2", ""},
		{"The password was refused. Do you have the right one?", "try Kelp7vorn", "try ***"},
		{"The password was refused. Shall I go on?", "yes, and move to python312 as well", ""},
		{"Can you set the API key and tell me when it is ready?", "done, use gpt-4o", ""},
		{"What are the password and the host?", "host is pg-stage-01, see OPS-4821 or 1Password", ""},
		{"What is the password?", "red-fox-42", "***"},
		{"The password was refused. Is there another?", "sorry, it is Kelp7vorn", "sorry, it is ***"},
		{"What is the password?", "use sqlite3 instead", ""},
	} {
		var k Known
		k.LearnAnswer(AskIn(c[0]), c[1])
		if got := k.Mask(c[1]).String(); got != c[2] && (c[2] != "" || got != c[1]) {
			t.Errorf("after %q, %q became %q", c[0], c[1], got)
		}
	}
}

func TestAPasswordThatIsToldInASentence(t *testing.T) {
	for text, told := range map[string]bool{
		"the password for the staging db is %.": true, "password for admin: %": true, "change the password to `%`": true,
		"Passwort: %": true, "das Passwort für die Datenbank ist %": true, "数据库密码是%，快点": true, "パスワード：%": true,
		"use % as the password": true, "I reset the password, it's %": true, "creds are admin / %": true, "Here is the password:\n%": true,
		"le mot de passe est %": true, "пароль %": true, "账号admin密码%": true,
		"the password policy file is %": false, "reset the password. The branch is %": false, "move the password field to %": false, "the host is %": false,
	} {
		var k Known
		if k.LearnTold(strings.Replace(text, "%", "Kelp7vorn", 1)); (k.Hide("Kelp7vorn") == mask) != told {
			t.Errorf("%q: want %v", text, told)
		}
	}
}

func TestACommandThatPrintsASecret(t *testing.T) {
	for command, prints := range map[string]bool{
		"printenv DB_PASSWORD": true, `echo "${API_TOKEN}"`: true, "docker exec db printenv POSTGRES_PASSWORD": true,
		"kubectl get secret db -o jsonpath='{.data.pw}' | base64 -d": true,
		"printenv HOME": false, "echo DB_PASSWORD": false, "echo $DB_PASSWORD | wc -c": false, "echo $TOKEN_FILE": false,
	} {
		if PrintsSecret(command) != prints {
			t.Errorf("%q: want %v", command, prints)
		}
	}
}

func FuzzKnown(f *testing.F) {
	f.Add("What is the password?", "hunter2")
	f.Add("echo 'a\\", "| sudo -S <<\nname: PASSWORD\nvalue: h:5432:d:u:")
	f.Fuzz(func(t *testing.T, question, answer string) {
		var k Known
		k.Learn(question + answer)
		k.LearnAnswer(AskIn(question), answer)
		if k.LearnTold(question + answer); PrintsSecret(question) {
			k.LearnPrinted(answer)
		}
		k.Learn("PASSWORD=Zq7!kv3")
		if got := k.Mask(question + " Zq7!kv3 " + answer).String(); strings.Contains(got, "Zq7!kv3") {
			t.Errorf("the secret is in %q", got)
		}
	})
}

func BenchmarkKnown(b *testing.B) {
	var k Known
	for i := range mostKnown {
		k.Learn(fmt.Sprintf("PASSWORD=%dzq!kv%d", i, i*i))
	}
	text := strings.Repeat("func (s *Server) handle(w http.ResponseWriter, token string) error { // see the docs\n", 1200)
	for name, work := range map[string]func(string){"Learn": k.LearnBulk, "Hide": func(s string) { k.Hide(s) }, "Mask": func(s string) { k.Mask(s) }} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				work(text)
			}
		})
	}
}

func TestSecretsAreLearnedFromALargeOutput(t *testing.T) {
	filler := strings.Repeat("nothing to see on this line\n", 50)
	for _, form := range []string{
		"DB_PASS=%", `{"clientSecret": "%"}`, "API_KEY: %", "X-Auth-Token: %", "MYSQL_PWD=%", "url = amqp://app:%@mq/", "mysql -u app -p%",
		"- name: DB_PASSWORD\n  value: %", "- value: %\n  name: DB_PASSWORD", " - name: DB_PASSWORD\n-  value: old\n+  value: %", "- name: DB_PASSWORD\n  # rotated in May\n  value: %", "db:5432:shop:app:%", "echo % | sudo -S true", strings.Repeat("x ", 500) + "token=%",
	} {
		var k Known
		if k.LearnBulk(filler + strings.Replace(form, "%", "Xk9mQ2v7p", 1) + "\n" + filler); k.Hide("Xk9mQ2v7p") != mask {
			t.Errorf("nothing was learned from %.40q", form)
		}
	}
}
