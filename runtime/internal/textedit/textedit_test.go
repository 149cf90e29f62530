package textedit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/internal/textedit"
	"github.com/itda-go/itda/types/redact"
)

const secret = "Zx81kQp0Lm3Nb7Vc5Rt9"

// hide knows the secret only by the label ahead of it.
func hide(s string) string { return strings.ReplaceAll(s, "key="+secret, "key="+redact.Private) }

func TestReplace(t *testing.T) {
	const withKey = "a key=" + secret + " b"
	for name, c := range map[string]struct {
		text, old, with, want string
		err                   error
	}{
		"a word":                   {text: "a teh b", old: "teh", with: "the", want: "a the b"},
		"an empty text":            {with: "first", want: "first"},
		"an empty old":             {text: "a", with: "b", err: textedit.ErrAmbiguous},
		"overlapping occurrences":  {text: "aaa", old: "aa", err: textedit.ErrAmbiguous},
		"LF in a CRLF text":        {text: "a\r\nb\r\nc", old: "a\nb", with: "a\nx\nb", want: "a\r\nx\r\nb\r\nc"},
		"a new line in CRLF":       {text: "a\r\nb", old: "b", with: "b\nc", want: "a\r\nb\r\nc"},
		"mixed line ends":          {text: "a\r\nb\r\nc\nd", old: "c\nd", with: "e", want: "a\r\nb\r\ne"},
		"beside a secret":          {text: withKey, old: "[private] b", with: "[private] c", want: "a key=" + secret + " c"},
		"removing a secret":        {text: withKey, old: " key=[private]", want: "a b"},
		"a mark that is just text": {text: "[private] " + withKey, old: " b", want: "[private] a key=" + secret},
		"a guess at a secret":      {text: withKey, old: "key=Zx", err: textedit.ErrMissing},
		"moving a secret":          {text: withKey, old: "a key=[private] b", with: "b key=[private] a", err: textedit.ErrHidden},
		"copying a secret":         {text: withKey, old: " b", with: " key=[private]", err: textedit.ErrHidden},
		"uncovering a secret":      {text: withKey, old: "key", with: "word", err: textedit.ErrHidden},
		"half of a mark":           {text: withKey, old: "vate] b", err: textedit.ErrHidden},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := textedit.New(c.text, hide(c.text), hide)
			if err != nil {
				t.Fatal(err)
			}
			if c.err != nil {
				c.want = c.text
			}
			if err := text.Replace(c.old, c.with); !errors.Is(err, c.err) || text.Whole() != c.want {
				t.Errorf("got %q and %v, want %q and %v", text.Whole(), err, c.want, c.err)
			}
		})
	}
}

func FuzzNoEditUncoversASecret(f *testing.F) {
	f.Add("a ", " b", "key", "word")
	f.Add("[private]", "", "]key", "] key")
	f.Fuzz(func(t *testing.T, before, after, old, with string) {
		if strings.Contains(before+after+with, secret[:4]) {
			t.Skip()
		}
		whole := before + "key=" + secret + after
		text, err := textedit.New(whole, hide(whole), hide)
		if err != nil {
			return
		}
		if text.Whole() != whole {
			t.Fatalf("%q came back as %q", whole, text.Whole())
		}
		if text.Replace(old, with) == nil && strings.Contains(hide(text.Whole()), secret) {
			t.Errorf("%q is now readable", text.Whole())
		}
	})
}
