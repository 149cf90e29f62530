package pdftext

import (
	"cmp"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

const (
	lastCode = 0xFFFF
	// usualWidth, in thousandths of the size, stands in for the widths that the
	// standard fonts need not give.
	usualWidth = 500
)

// A font says what each code in a drawn string means, and how wide it is.
type font struct {
	codeBytes    int
	meanings     map[int]string
	fallback     func(code int) string
	widths       map[int]float64
	defaultWidth float64
	widthUnit    float64
	height       float64 // at size 1
}

// fonts are those that have been read, by their dictionaries.
type fonts map[string]*font

func (known fonts) get(dict pdf.Value) *font {
	key := dict.String()
	if known[key] == nil {
		known[key] = readFont(dict)
	}
	return known[key]
}

func readFont(dict pdf.Value) *font {
	f := &font{meanings: map[int]string{}, widths: map[int]float64{}, widthUnit: 0.001, height: 1}
	if dict.Key("Subtype").Name() == "Type0" {
		f.readComposite(dict)
	} else {
		f.readSimple(dict)
	}
	if table := dict.Key("ToUnicode"); table.Kind() == pdf.Stream {
		succeeds(func() { f.readMeanings(table, dict) }) // the encoding stands in for what is lost
	}
	return f
}

func (f *font) readSimple(dict pdf.Value) {
	f.codeBytes, f.defaultWidth = 1, usualWidth
	widths, first := dict.Key("Widths"), int(dict.Key("FirstChar").Int64())
	widest := 0.0
	for i := range widths.Len() {
		f.widths[first+i] = widths.Index(i).Float64()
		widest = max(widest, f.widths[first+i])
	}
	if own := dict.Key("FontMatrix"); own.Len() > 0 { // a Type 3 font has its own scale, and no stated height
		f.widthUnit = math.Abs(own.Index(0).Float64())
		f.height = cmp.Or(widest*f.widthUnit, 1)
	}
	f.fallback = simpleEncoding(dict)
}

// simpleEncoding returns the meaning of a code by the font's Encoding.
func simpleEncoding(dict pdf.Value) func(int) string {
	encoding := dict.Key("Encoding")
	base := charmap.Windows1252
	if cmp.Or(encoding.Name(), encoding.Key("BaseEncoding").Name()) == "MacRomanEncoding" {
		base = charmap.Macintosh
	}
	names, differences := map[int]string{}, encoding.Key("Differences")
	for i, code := 0, 0; i < differences.Len(); i++ {
		if entry := differences.Index(i); entry.Kind() == pdf.Name {
			names[code] = entry.Name()
			code++
		} else {
			code = int(entry.Int64())
		}
	}
	library := pdf.Font{V: dict} // it has Adobe's list of names
	return func(code int) string {
		if names[code] == "" {
			return cmp.Or(texLigature(code), string(base.DecodeByte(byte(code))))
		}
		hex, isNumbered := strings.CutPrefix(names[code], "uni")
		if r, err := strconv.ParseUint(hex, 16, 16); isNumbered && err == nil {
			return string(rune(r))
		}
		if strings.Contains(names[code], "_") { // a ligature, such as f_i
			return strings.ReplaceAll(names[code], "_", "")
		}
		return library.Encoder().Decode(string([]byte{byte(code)}))
	}
}

// texLigature returns what TeX's fonts, which name no encoding, draw for a code
// that is a control in the others.
func texLigature(code int) string {
	return map[int]string{11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl"}[code]
}

func (f *font) readComposite(dict pdf.Value) {
	glyphs := dict.Key("DescendantFonts").Index(0)
	f.codeBytes, f.defaultWidth = 2, cmp.Or(glyphs.Key("DW").Float64(), 1000)
	encoding := dict.Key("Encoding").Name()
	namesUnicode := strings.Contains(encoding, "UCS2") || strings.Contains(encoding, "UTF16")
	f.fallback = func(int) string { return string(unicode.ReplacementChar) }
	if namesUnicode || numbersByUnicode(glyphs) {
		f.fallback = func(code int) string { return string(rune(code)) }
	}
	if namesUnicode {
		return // its widths go by other numbers
	}
	// Each entry is "first [widths…]" or "first last width".
	for list, i := glyphs.Key("W"), 0; i < list.Len(); {
		first, next := int(list.Index(i).Int64()), list.Index(i+1)
		if next.Kind() == pdf.Array {
			for n := range next.Len() {
				f.widths[first+n] = next.Index(n).Float64()
			}
			i += 2
			continue
		}
		for code := max(first, 0); code <= min(int(next.Int64()), lastCode); code++ {
			f.widths[code] = list.Index(i + 2).Float64()
		}
		i += 3
	}
}

// numbersByUnicode reports whether a font's codes are Unicode's, as those of TCPDF
// and its kin are without saying so. Their table has no glyph for a control code.
func numbersByUnicode(glyphs pdf.Value) bool {
	const bytesPerCode = 2
	controls := make([]byte, ' '*bytesPerCode)
	_, err := io.ReadFull(glyphs.Key("CIDToGIDMap").Reader(), controls)
	return err == nil && slices.Max(controls) == 0
}

// readMeanings reads a ToUnicode table (ISO 32000-1, 9.10.3).
func (f *font) readMeanings(table, dict pdf.Value) {
	pdf.Interpret(table, func(stack *pdf.Stack, operator string) {
		operands := popAll(stack)
		switch operator {
		case "endbfchar":
			for ; len(operands) >= 2; operands = operands[2:] {
				f.mean(codeOf(operands[0].RawString()), fromUTF16(operands[1].RawString()))
			}
		case "endbfrange":
			for ; len(operands) >= 3; operands = operands[3:] {
				f.readRange(codeOf(operands[0].RawString()), codeOf(operands[1].RawString()), operands[2])
			}
		case "findresource": // the table opens what it finds, and any dictionary will do
			stack.Push(dict)
		}
	})
}

func (f *font) readRange(first, last int, meanings pdf.Value) {
	counted := []rune(fromUTF16(meanings.RawString()))
	for code := max(first, 0); code <= min(last, lastCode); code++ {
		if len(counted) == 0 {
			f.mean(code, fromUTF16(meanings.Index(code-first).RawString()))
			continue
		}
		f.mean(code, string(counted))
		counted[len(counted)-1]++
	}
}

// mean notes what a code stands for, with ligatures as their letters.
func (f *font) mean(code int, meaning string) {
	if strings.ContainsAny(meaning, "ﬀﬁﬂﬃﬄﬅﬆ") {
		meaning = norm.NFKC.String(meaning)
	}
	f.meanings[code] = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, meaning)
}

func codeOf(bytes string) (code int) {
	for _, b := range []byte(bytes) {
		code = code<<8 | int(b)
	}
	return code
}

func fromUTF16(s string) string {
	decoded, _ := utf.UTF16(utf.BigEndian, utf.IgnoreBOM).NewDecoder().String(s) // bad input becomes U+FFFD
	return decoded
}

// A sign is what one code draws.
type sign struct {
	text        string
	width       float64 // at size 1
	isSpaceByte bool    // word spacing applies to it
}

func (f *font) signs(codes string) iter.Seq[sign] {
	return func(yield func(sign) bool) {
		for ; len(codes) >= f.codeBytes; codes = codes[f.codeBytes:] {
			code := codeOf(codes[:f.codeBytes])
			if _, isKnown := f.meanings[code]; !isKnown {
				f.mean(code, f.fallback(code))
			}
			width, hasOwn := f.widths[code]
			if !hasOwn {
				width = f.defaultWidth
			}
			if !yield(sign{f.meanings[code], width * f.widthUnit, codes[:f.codeBytes] == " "}) {
				return
			}
		}
	}
}
