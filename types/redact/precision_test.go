package redact_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
)

const key = "9f2c41d07be3a6558c10"

func ExampleRedactor_Add() {
	var r redact.Redactor
	r.Add("admin", "tr0ub4dor")
	fmt.Println(r.Text("The administrator, admin, has the password: admin. It was tr0ub4dor."))
	// Output: The administrator, admin, has the password: [private]. It was [private].
}

func TestOnlyWhatIsSecretIsHidden(t *testing.T) {
	var r redact.Redactor
	r.Add("admin", "2026", "sunflower", "k_e*y-1234")
	for _, c := range []struct{ given, want string }{
		{given: `{"role":"admin","year":2026,"text":"Forgot the password? admin can help. Sunflowers, sunflowers."}`},
		{`{"pass":"admin","auth":2026,"echo":"is sunflower"}`, `{"pass":"[private]","auth":"[private]","echo":"is [private]"}`},
		{`"k\\_e\\*y-1234"`, `"[private]"`},

		{given: `{"session":"2026-Q1-plenary","session_id":"ICML2026Keynote","authorization":"AUTH-2026-0042"}`},
		{given: `{"cookie":"chocolate-chip-oatmeal","token":"PROJ-1234","key":"` + key + `","sid":"` + key + `"}`},
		{given: `{"password":["is too short"],"forgot_password":"Forgot your password?","new_password":"/users/password/new"}`},
		{given: `{"password":"********","pwd":"/home/mina","has_password":"true","annonce":"` + key + `"}`},
		{`{"session":"` + key + `","cookie":"a=b1; c=d2"}`, `{"session":"[private]","cookie":"[private]"}`},
		{`{"authorization":"Bearer not-random-1","secret":"not-random-1"}`, `{"authorization":"[private]","secret":"[private]"}`},
		{`[{"label":"API key","value":"` + key + `"}]`, `[{"label":"API key","value":"[private]"}]`},

		{given: `["/browse?key=PROJ-1234","?session=2026-Q1-plenary&sid=17","?key=summer-2026-catalogue"]`},
		{`"[a](/f?key=` + key + `) /b;jsessionid=0A1B2C3D4E5F?page=2"`, `"[a](/f?key=[private]) /b;jsessionid=[private]?page=2"`},

		{`"Your API key is ` + key + `."`, `"Your API key is [private]."`},
		{`"| Access token | ` + key + `== |"`, `"| Access token | [private] |"`},
		{`"## API access key\n\nShow\n\n    ` + key + `"`, `"## API access key\n\nShow\n\n    [private]"`},
		{`"<h2>API key</h2><div class=box><pre>` + key + `</pre>"`, `"<h2>API key</h2><div class=box><pre>[private]</pre>"`},
		{`"<b>Token</b> <input readonly value='` + key + `'>"`, `"<b>Token</b> <input readonly value='[private]'>"`},
		{given: `"<b>Token</b> <img src=\"/i/` + key + `\">"`},
		{`"토큰: ` + key + `"`, `"토큰: [private]"`},
		{given: `"Commit ` + key + `, public key ` + key + `. Fixed the token. ` + key + `"`},
		{given: `"API key: see-the-administration-guide, or [token](/t/` + key + `)"`},
	} {
		v, err := jsontree.Parse([]byte(c.given))
		if c.want == "" {
			c.want = c.given
		}
		if got := string(jsontree.Encode(r.JSON(v))); err != nil || got != c.want {
			t.Errorf("%s gives\n%s (%v), want\n%s", c.given, got, err, c.want)
		}
	}
}

func TestWhichCookiesAreSecret(t *testing.T) {
	const uuid = "550e8400-e29b-41d4-a716-446655440000"
	for cookie, want := range map[[2]string]bool{
		{"JSESSIONID", "session-123"}: true, {"i_like_gitea", key}: true, {"_csrf", "abc12345"}: true,
		{".AspNetCore.Cookies", key}: true, {"app", uuid}: true, {"active_token", key}: true,
		{"lang", "en-GB-oxendict"}: false, {"cookies", "accepted"}: false, {"accept_cookies", "2026-01-02"}: false,
		{"session", "expired"}: false, {"auth", "x7k2p9%40port.example"}: false, {"board", "harbour-works-2026"}: false,
		{"last_project", uuid}: false, {"workspace_id", uuid}: false, {"seen", "my-first-post-3f2a9c1b7d4e"}: false,
	} {
		if redact.IsSecretCookie(cookie[0], cookie[1]) != want {
			t.Errorf("IsSecretCookie(%q) is not %t", cookie, want)
		}
	}
}

func TestRandomKeysAreToldFromWords(t *testing.T) {
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	random := rand.New(rand.NewPCG(3, 4))
	for _, alphabet := range []string{digits + "abcdef", digits + lower, upper + "234567", digits + lower + upper + "-_"} {
		var missed []string
		for range 500 {
			value := make([]byte, 32)
			for i := range value {
				value[i] = alphabet[random.IntN(len(alphabet))]
			}
			if !redact.IsSecret("session", string(value)) {
				missed = append(missed, string(value))
			}
		}
		if len(missed) > 1 { // by chance, one may read like a few words
			t.Errorf("these are not taken for secrets: %q", missed)
		}
	}
}
