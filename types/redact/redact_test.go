package redact_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

var escapes = map[string]func(string) string{
	"plain": func(s string) string { return s },
	"query": url.QueryEscape,
	"path":  url.PathEscape,
	"html":  html.EscapeString,
	"json": func(s string) string {
		quoted, _ := json.Marshal(s)
		return strings.ReplaceAll(string(quoted[1:len(quoted)-1]), "/", `\/`)
	},
	"every byte": func(s string) string { return strings.ReplaceAll(fmt.Sprintf(" % x", s), " ", "%") },
}

func TestNoSecretSurvivesAnEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split(`a|Z|7|0f|+|/|=| |%|%41|&|&amp;|\|\n|"|'|<|é|회|-|?`, "|")
	for range 150 {
		var secret string
		for len(secret) < 12 {
			secret += pieces[random.IntN(len(pieces))]
		}
		var r redact.Redactor
		r.Add(secret)
		for _, form := range []string{secret, hex.EncodeToString([]byte(secret)), base64.StdEncoding.EncodeToString([]byte(secret)), base64.RawURLEncoding.EncodeToString([]byte(secret))} {
			for inner, first := range escapes {
				for outer, second := range escapes {
					if got := r.Text("( " + second(first(form)) + " )"); got != "( [private] )" {
						t.Fatalf("%q as %q, by %s and then %s, gives %s", secret, form, inner, outer, got)
					}
				}
			}
		}
		for offset := range 3 {
			within := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("u", offset) + secret + "xy"))
			if got := r.Text(within); len(strings.Replace(got, redact.Private, "", 1)) > 11 {
				t.Fatalf("%q within base64 gives %s", secret, got)
			}
		}
	}
}

func TestJSON(t *testing.T) {
	var r redact.Redactor
	r.Add("en", "hunter22", "er22-and-more", "48151623")
	for _, c := range [][2]string{
		{`{"hunter22":["a hunter22-and-more b",48151623]}`, `{"[private]":["a [private] b","[private]"]}`},
		{`{"user":{"api_key":"0f3a9c2e77b1","Access-Token":["ab12cd34ef"],"password":"kitten"}}`, `{"user":{"api_key":"[private]","Access-Token":["[private]"],"password":"[private]"}}`},
		{`"/post.php?post=121&amp;_wpnonce=9a8b7c6d5e&sig=ab12cd34ef#x"`, `"/post.php?post=121&amp;_wpnonce=[private]&sig=[private]#x"`},
		{`{"token":{"value":"a1b2c3d4e5f6a7b8c9d0e1f2"},"cookies":[{"value":"a1b2c3d4e5f6a7b8c9d0e1f2"}]}`, `{"token":{"value":"[private]"},"cookies":[{"value":"[private]"}]}`},
		{`{"session":{"id":"550e8400-e29b-41d4-a716-446655440000","room":"Hall-B-2026x"},"commit":{"sha":"a1b2c3d4e5f6a7b8c9d0e1f2"}}`, ""},
		{`"/a;jsessionid=0A1B2C3D4E5F"`, `"/a;jsessionid=[private]"`},
		{`{"lang":"en","total_tokens":12,"session":"Keynote","auth":"2026-11-01","key":"PROJ-1234","next_page_token":"ab12cd34ef"}`, ""},
		{`["/browse?key=PROJ&sid=7","100% + C:\\dir &c; 회의"]`, ""},
	} {
		v, err := jsontree.Parse([]byte(c[0]))
		if c[1] == "" {
			c[1] = c[0]
		}
		if got := string(jsontree.Encode(r.JSON(v))); err != nil || got != c[1] {
			t.Errorf("%s gives %s (%v), want %s", c[0], got, err, c[1])
		}
	}
}

func TestAnErrorLosesItsSecretsAndItsCause(t *testing.T) {
	cause := &url.Error{Op: "Get", URL: "http://h/x?sid=0a1b2c3d4e", Err: errors.New("reset")}
	err := new(redact.Redactor).Error(types.Errorf(types.RequestFailed, "%w", cause))
	if want := `Get "http://h/x?sid=[private]": reset`; err.Error() != want || errors.Unwrap(err) != nil {
		t.Errorf("got %v with the cause %v, want %s", err, errors.Unwrap(err), want)
	}
}

func TestNamesAndLooks(t *testing.T) {
	for name, want := range map[string]bool{
		"password": true, "X-Api-Key": true, "user[authenticity_token]": true, "JSESSIONID": true, "_csrf": true,
		"page_token": false, "key_id": false, "secretname": false, "author": false, "sessions_count": false,
	} {
		if redact.IsCredentialName(name) != want {
			t.Errorf("IsCredentialName(%q) is not %t", name, want)
		}
	}
	for value, want := range map[string]bool{
		"ghp_" + strings.Repeat("a", 20): true, "a1b2c3d4e5f6a7b8c9d0e1f2": true,
		"application/vnd.github.v3+json": false, "created_at,updated_at,comments": false, "{ a1b2c3d4e5f6a7b8c9d0e1f2 }": false,
	} {
		if redact.LooksSecret(value) != want {
			t.Errorf("LooksSecret(%q) is not %t", value, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(`a%2Bb &amp; \u00e9`, "s3cr+t/s3cr+t/s3cr+t/", "%")
	f.Fuzz(func(t *testing.T, before, secret, after string) {
		var r redact.Redactor
		r.Add(secret)
		got := r.Text(before + secret + after)
		if len(secret) >= 16 && !strings.ContainsAny(secret, "[]") && strings.Contains(strings.ReplaceAll(got, redact.Private, "[]"), secret) {
			t.Errorf("%q survives in %q", secret, got)
		}
	})
}

// BenchmarkJSON redacts an answer of a megabyte.
func BenchmarkJSON(b *testing.B) {
	const record = `{"id":7,"title":"Berth 4 is closed","url":"https://port.example/api/v1/notices/7?page=2&sort=date",` +
		`"sha":"a1b2c3d4e5f6a7b8c9d0e1f2a1b2c3d4e5f6a7b8","body":"The crane at the north quay & the tug need repairs, at 50% cost."}`
	text := "[" + strings.Repeat(record+",", 1<<20/len(record)) + record + "]"
	v, _ := jsontree.Parse([]byte(text))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		var r redact.Redactor
		r.Add("0f3a9c2e77b10f3a9c2e77b1")
		r.JSON(v)
	}
}
