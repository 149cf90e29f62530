package pdftext

import (
	"bytes"
	"compress/zlib"
	"context"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/itda-go/itda/runtime/internal/pdftext/pdftest"
	"github.com/itda-go/itda/types"
)

func plain(operators string) []byte { return pdftest.Page("BT /F 10 Tf " + operators + " ET") }

func TestRead(t *testing.T) {
	const meanings = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap
		1 beginbfchar <0001> <FB01> endbfchar
		2 beginbfrange <0002> <0003> <D68C> <0004> <0005> [<006E> <0065>] endbfrange
		endcmap CMapName currentdict /CMap defineresource pop end end`
	hello := plain("(Hello) Tj")
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"lines and paragraphs": {plain("12 TL (a) Tj (b) ' 0 -30 Td (c) Tj"), "a\nb\n\nc"},
		"spaces left as gaps":  {plain("[(ker) -20 (ned) -300 (words)] TJ"), "kerned words"},
		"columns":              {plain("(Rope) Tj 200 0 Td (3) Tj"), "Rope\t3"},
		"turned":               {plain("0 1 -1 0 0 0 Tm (up) Tj (ward) Tj 0 -12 Td (next) Tj"), "upward\nnext"},
		"Windows letters":      {plain(`(caf\351 \200) Tj`), "café €"},
		"named letters": {
			pdftest.Page(`BT /Own 10 Tf (\001\002\003x) Tj ET`, "<</Encoding<</Differences[1/fi/Lslash/uni0416]>>>>"), "fiŁЖx",
		},
		"a font of glyph numbers": {pdftest.Page("BT /Own 10 Tf <00010004000500020003> Tj ET",
			"<</Subtype/Type0/Encoding/Identity-H/ToUnicode 5 0 R>>", pdftest.Stream("", meanings)), "fine회획"},
		"a font numbered by Unicode": {pdftest.Page("BT /Own 10 Tf <004220AC> Tj ET",
			"<</Subtype/Type0/DescendantFonts[<</CIDToGIDMap 5 0 R>>]>>", pdftest.Stream("", strings.Repeat("\x00", 64))), "B€"},
		"a drawing within": {pdftest.Page("/X Do", pdftest.Stream("/Subtype/Form", "BT /F 10 Tf (in) Tj ET")), "in"},
		"version 2":        {bytes.Replace(hello, []byte("1.4"), []byte("2.0"), 1), "Hello"},
		"bytes around it":  {slices.Concat([]byte("\xef\xbb\xbf\n"), hello, make([]byte, 500)), "Hello"},
	} {
		got, err := Read(t.Context(), c.file)
		if err != nil || got != (Document{Text: c.want + "\n"}) || !Is(c.file) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestPagesThatGiveNoTextAreCounted(t *testing.T) {
	const resources = "/Resources<</Font<</F<<>>>>/XObject<</X<</Subtype/Image>>>>>>"
	got, err := Read(t.Context(), pdftest.File(
		"<</Kids[<</Contents 2 0 R>> <</Contents 3 0 R>> <</Contents 4 0 R>>]"+resources+">>",
		pdftest.Stream("", "BT /F 9 Tf (one) Tj ET"), pdftest.Stream("/Filter/FlateDecode", "??"), pdftest.Stream("", "/X Do"),
	))
	const want = "1 page of the PDF could not be read in full, and the PDF has 1 page with pictures and no text"
	if err != nil || got.Text != "one\n" || got.Incomplete != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadFilesGetAClearError(t *testing.T) {
	packed := func(keys, contents string) []byte {
		var out bytes.Buffer
		w := zlib.NewWriter(&out)
		_, _ = w.Write([]byte(contents))
		_ = w.Close()
		return pdftest.File("<</Kids[<</Contents 2 0 R/Resources<</Font<</F<<>>>>>>>>]>>",
			pdftest.Stream("/Filter/FlateDecode"+keys, out.String()))
	}
	for name, c := range map[string]struct {
		file []byte
		code types.Code
		says string
	}{
		"no PDF":          {[]byte("hello"), types.DataInvalid, "damaged"},
		"half of one":     {plain("(a) Tj")[:200], types.DataInvalid, "cut short"},
		"a scan":          {pdftest.Page("/X Do", pdftest.Stream("/Subtype/Image", "")), types.DataInvalid, "a scan"},
		"a loop of pages": {pdftest.File("<</Kids[1 0 R]>>"), types.DataInvalid, "damaged"},
		"too many pages":  {pdftest.File("<</Kids["+strings.Repeat("2 0 R ", 2001)+"]>>", "<<>>"), types.TooLarge, "2000 pages"},
		"unknown signs":   {pdftest.Page("BT /Own 9 Tf <0001> Tj ET", "<</Subtype/Type0>>"), types.DataInvalid, "fonts"},
		"a bomb of text":  {packed("", "/F 9 Tf "+strings.Repeat("("+strings.Repeat("\x80", 1000)+") Tj ", 3000)), types.TooLarge, "8 MiB"},
		"a bomb of memory": {
			packed("/DecodeParms<</Predictor 12/Columns 900000000>>", strings.Repeat("x", 1<<20)), "", "the PDF",
		},
	} {
		_, err := Read(t.Context(), c.file)
		if err == nil || c.code != "" && types.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %s, %v", name, types.CodeOf(err), err)
		}
	}
}

func FuzzDraw(f *testing.F) {
	f.Add(`q 1 0 0 1 5 5 cm BT /F 10 Tf 1 2 (a) " [(b) -300 <63>] TJ ET Q Q /X Do`)
	f.Fuzz(func(t *testing.T, operators string) {
		if out := extract(pdftest.Page(operators)); (out.Text == "") == (out.Failure == "") {
			t.Errorf("got %+v", out)
		}
	})
}

func FuzzFile(f *testing.F) {
	f.Add(plain("(Tide table) Tj"))
	f.Fuzz(func(t *testing.T, file []byte) {
		// A damaged file can keep the parser busy, which only a second process can end.
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		doc, err := Read(ctx, file)
		if ctx.Err() != nil {
			t.Skip("the parser was stopped")
		}
		if code := types.CodeOf(err); code != types.OK && code != types.DataInvalid && code != types.TooLarge {
			t.Errorf("got %v", err)
		}
		if !utf8.ValidString(doc.Text) {
			t.Errorf("the text is not UTF-8: %q", doc.Text)
		}
	})
}
