package text_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

func TestText(t *testing.T) {
	words := func(s string) string { return strings.Join(text.Words(s), " ") }
	known := []string{"method", "path", "required_pointers", "id"}
	for _, c := range [][2]string{
		{text.Printable("a\x1b[2J\r\n\u202e\u200b\u009b\x7f\U000e0041"), `a\u001b[2J\r\n\u202e\u200b\u009b\u007f\udb40\udc41`},
		{text.Printable("회의록 café 👩‍💻 ❤️"), "회의록 café 👩‍💻 ❤️"},
		{text.PrintableLines("a\r\nb"), "a\\r\nb"},
		{text.Line(" a\n b ", 9), "a b"},
		{text.Line("회의록 정리", 4), "회의록…"},
		{text.Quote("a b'; rm"), `'a b'"'"'; rm'`},
		{words("getHTTPStatus2/ｄｅｌｅｔｅ_me"), "get http status 2 delete me"},
		{text.Nearest("Metod", known), "method"},
		{text.Nearest("pointers", known), "required_pointers"},
		{text.Nearest("xy", known), ""},
		{string(text.FromFile([]byte("\xff\xfea\x00\x8c\xd6"))), "a회"},
		{string(text.FromFile([]byte("\ufeffa"))), "a"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestReadingAPersonsFile(t *testing.T) {
	_, missing := text.ReadFile(t.TempDir()+"/none", 4)
	_, folder := text.ReadFile(t.TempDir(), 4)
	_, fits := text.ReadAll("stdin", strings.NewReader("1234"), 4)
	_, large := text.ReadAll("stdin", strings.NewReader("12345"), 4)
	for want, err := range map[types.Code]error{types.NotFound: missing, types.BadRequest: folder, types.OK: fits, types.DataInvalid: large} {
		if types.CodeOf(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzPrintable(f *testing.F) {
	f.Add("a\x1b\u202e👩‍💻\xff")
	f.Fuzz(func(t *testing.T, s string) {
		if got := text.Printable(s); strings.ContainsFunc(got, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%q still steers a terminal", got)
		}
	})
}
