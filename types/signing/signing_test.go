package signing_test

import (
	"bytes"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/signing"
)

const definition = "site:\n  name: wiki # a\ttab\n  base_url: https://wiki.example\n"

func newKey(t testing.TB, name string) *signing.Key {
	t.Helper()
	key, err := signing.NewKey(rand.Reader, name)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestASignatureOutlivesAnEditor(t *testing.T) {
	key := newKey(t, "example.org")
	signed := string(key.SignDefinition(newKey(t, "earlier").SignDefinition([]byte(definition))))
	for how, saved := range map[string]string{
		"as it is":      signed,
		"BOM":           "\ufeff" + signed,
		"CRLF":          strings.ReplaceAll(signed, "\n", "\r\n"),
		"no last break": strings.TrimSpace(signed),
		"blank lines":   strings.Replace(signed, "# itda-", "\n# itda-", 1) + " \n\n",
	} {
		body, signer, err := signing.OpenDefinition([]byte(saved))
		if err != nil || signer != key.Public || string(body) != definition {
			t.Errorf("%s: %q by %s: %v", how, body, signer, err)
		}
	}
}

func TestAChangedDefinitionIsRefused(t *testing.T) {
	key, namesake := newKey(t, "example.org"), newKey(t, "example.org")
	signed := string(key.SignDefinition([]byte(definition)))
	for how, changed := range map[string]string{
		"another address": strings.Replace(signed, "wiki.example", "evil.example", 1),
		"a line more":     "spec_version: 1\n" + signed,
		"another key":     strings.Replace(signed, string(key.Public), string(namesake.Public), 1),
		"a cut signature": signed[:len(signed)-9],
	} {
		if _, _, err := signing.OpenDefinition([]byte(changed)); types.CodeOf(err) != types.DataInvalid {
			t.Errorf("%s: %v", how, err)
		}
	}
}

func TestKeyFiles(t *testing.T) {
	key := newKey(t, "example.org")
	read, err := signing.ParseKey(bytes.ReplaceAll(append([]byte("\ufeff"), key.File()...), []byte("\n"), []byte("\r\n")))
	if err != nil || read.Public != key.Public {
		t.Errorf("a saved key: %v", err)
	}
	private, _, _ := strings.Cut(string(key.File()), "\n")
	for _, file := range []string{"", string(key.Public), private + "\n" + string(newKey(t, "example.org").Public)} {
		if _, err := signing.ParseKey([]byte(file)); types.CodeOf(err) != types.DataInvalid {
			t.Errorf("%.30q: %v", file, err)
		}
	}
	if _, err := signing.ParsePublicKey(private); err == nil || strings.Contains(err.Error(), private) {
		t.Errorf("a private key as a public one: %v", err)
	}
	for _, name := range []string{"", "two words", "a+b", "\x1b[2J"} {
		if _, err := signing.NewKey(rand.Reader, name); types.CodeOf(err) != types.BadRequest {
			t.Errorf("the name %q: %v", name, err)
		}
	}
}

// FuzzOpenDefinition holds that nothing added to a signed file passes as its signer's.
func FuzzOpenDefinition(f *testing.F) {
	key := newKey(f, "example.org")
	signed := string(key.SignDefinition([]byte(definition)))
	f.Add("operations: []\n", "\rauth: []")
	f.Fuzz(func(t *testing.T, before, after string) {
		body, signer, _ := signing.OpenDefinition([]byte(before + signed + after))
		if signer == key.Public && string(body) != definition {
			t.Errorf("%q passes", body)
		}
	})
}

func FuzzKeyFile(f *testing.F) {
	f.Add(newKey(f, "example.org").File())
	f.Fuzz(func(t *testing.T, file []byte) {
		key, err := signing.ParseKey(file)
		if err != nil {
			return
		}
		if _, signer, err := signing.OpenDefinition(key.SignDefinition([]byte(definition))); signer != key.Public {
			t.Errorf("%q is taken for a key, but what it signs does not verify: %v", file, err)
		}
	})
}
