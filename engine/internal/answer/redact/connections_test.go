package redact

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestConnectionStringsAreMasked(t *testing.T) {
	for _, text := range []string{
		`url := "postgres://app:hunter2@db/app"`,
		`"jdbc:postgresql://db/x?user=u&password=hunter2&ssl=true"`,
		`<url>jdbc:mysql://db/x?user=u&amp;password=hunter2</url>`,
		`jdbc:mysql://(host=db,user=u,password=hunter2)/x`,
		`jdbc:sqlserver://db:1433;databaseName=x;user=u@corp;password=hunter2;`,
		`jdbc:sqlserver://db;password={a;hunter2}`,
		`jdbc:db2://db:50000/x:user=u;password=hunter2;`,
		`jdbc:h2:mem:x;PASSWORD=hunter2`,
		`jdbc:oracle:thin:scott/hunter2@db:1521:x`,
		`jdbc:oracle:thin:scott/hunter2@//db:1521/x`,
		"\"jdbc:mysql://db/x?user=u\" +\n\t\"&password=hunter2\"",
		`"Default": "Server=db;Database=x;User Id=sa;Password=two hunter2;"`,
		`connectionString="Data Source=db; Password=&quot;a;hunter2&quot;"`,
		`"Pwd=hunter2;Uid=sa"`,
		`"Server=db;Password='a;hunter2'"`,
		`"Server = db; User Id = sa; Password = hunter2;"`,
		`Driver={ODBC Driver 18};PWD={hunter2}`,
		"\"Server=db;\" +\n\t\"Password=hunter2;\"",
		`AccountName=x;AccountKey=hunter2==;EndpointSuffix=y`,
		`"host=db user=u password=hunter2 dbname=x"`,
		`sql.Open("mysql", "root:hunter2@tcp(db:3306)/x")`,
		`DSN=root:a@b:hunter2@unix(/run/mysql.sock)/x`,
		`"root:hunter2@/x"`,
		`"me:hunter2@org-account/db/schema?warehouse=w"`,
		`DSN=me@corp.com:hunter2@org.snowflakecomputing.com`,
		`"me:hunter2@db:3306/x"`,
		`"me:hunter2@account?database=x"`,
		`"cache:6379,password=hunter2,ssl=True"`,
		`"localhost,ssl=true,password=hunter2"`,
		`"mssql+pyodbc:///?odbc_connect=SERVER%3Ddb%3BPWD%3Dhunter2%3B"`,
		`"root:hunter2@(db:3306)/x"`,
		`{"url": "https:\/\/me:hunter2@example.com\/x"}`,
		`{"url": "redis:\u002F\u002F:hunter2@cache"}`,
	} {
		masked, _ := Mask(text)
		if again, _ := Mask(masked); strings.Contains(masked, "hunter2") || again != masked {
			t.Errorf("%s became %s, and then %s", text, masked, again)
		}
		// An answer in JSON is masked once more as it leaves.
		encoded, _ := json.Marshal(masked)
		encoded = []byte(strings.NewReplacer(`\u0026`, "&", `\u003c`, "<", `\u003e`, ">").Replace(string(encoded)))
		if again, _ := Mask(string(encoded)); again != string(encoded) {
			t.Errorf("%s became %s", encoded, again)
		}
	}
}

func TestCodeThatBuildsConnectionStringsIsLeft(t *testing.T) {
	for _, text := range []string{
		`fmt.Sprintf("%s:%s@tcp(%s)/%s", user, password, host, name)`,
		`f"postgres://{user}:{password}@{host}/x"`,
		`"mysql://#{user}:#{password}@db"`,
		`$"Server={host};Password={settings.Password};"`,
		`"Server=" + host + ";Password=" + password + ";"`,
		`'Server='+host+';Password='+password+';'`,
		`"host=$host dbname=x password=$password"`,
		`"jdbc:mysql://db/x?password=${DB_PASSWORD}"`,
		`connect(host=host, user=user, password=password)`,
		"connect(\n    host=host,\n    password=password,\n)",
		`connect("db",port=1,password=password)`,
		`User = user; Password = password;`,
		`this.user=user;this.password=password;`,
		`client.get("/login?user=a&password=b")`,
		`import x from "@/lib"; mailto:me@example.com`,
		`"mailto:me@example.com?subject=a", "npm:preact@latest/hooks", "node:20@sha256:ab/c", "at:text@v0.3.0/a.go"`,
		`"%s:%s@account/db", "https://me:example@example.com/a"`,
	} {
		encoded, _ := json.Marshal(text)
		for _, text := range []string{text, string(encoded)} {
			if masked, _ := Mask(text); masked != text {
				t.Errorf("%s became %s", text, masked)
			}
		}
	}
}

func TestNotebooksAreMaskedOutsideTheirCode(t *testing.T) {
	const code = `"connect(password=password)\n"`
	const notebook = `{"cells": [
		{"cell_type": "code", "source": ["%env DB_PASSWORD=hunter2\n", ` + code + `], "outputs": [
			{"text": ["\u00e9 \ud83d\ude00 {\"password\": \"hunter2\"}\nhttps://me:hunter2@example.com\n"]},
			{"data": {"application/json": {"api_key": "hunter2"}}}]},
		{"cell_type": "code", "source": ["%%bash\n", "export API_TOKEN=hunter2\n"]},
		{"cell_type": "code", "source": [` + code + `]}]}`
	masked := maskAs("a.ipynb", notebook, true)
	if strings.Contains(masked, "hunter") || strings.Count(masked, code) != 2 || !json.Valid([]byte(masked)) {
		t.Errorf("it became %s", masked)
	}
}
