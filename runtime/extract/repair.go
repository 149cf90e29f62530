package extract

import (
	"bytes"
	"encoding/xml"
	"html"
	"unicode"

	"github.com/itda-go/itda/types/text"
)

var (
	// feedMarkup matches, in this order: what needs no repair, an element whose
	// text a template may have pasted in unescaped, and each & and <. What is never
	// closed runs to the end, so that the rest is not searched again for each.
	feedMarkup = text.Pattern(`(?s)<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)|` +
		`<title>.*?(?:</title>|$)|<description>.*?(?:</description>|$)|` +
		`<content:encoded>.*?(?:</content:encoded>|$)|&#?\w{1,32};|&|<[^\pL/?!]`)
	reference = text.Pattern(`&#?\w{1,32};|&`)
)

// repairFeed mends what feeds made by pasting text into a template get wrong:
// control characters, a bare & or <, and HTML that is not escaped. A feed that
// is cut short stays broken, since its last items would be missing in silence.
func repairFeed(source []byte) []byte {
	source = bytes.Map(func(r rune) rune {
		if !isXMLCharacter(r) {
			return -1
		}
		return r
	}, source)
	return feedMarkup().ReplaceAllFunc(source, func(piece []byte) []byte {
		switch {
		case piece[0] == '&':
			return repairReference(piece)
		case bytes.HasPrefix(piece, []byte("<![")), bytes.HasPrefix(piece, []byte("<!--")):
			return piece
		case piece[len(piece)-1] == '>' && len(piece) > len("<>"):
			return repairElement(piece)
		}
		return escape(string(piece))
	})
}

// repairElement makes all that an element holds its text.
func repairElement(element []byte) []byte {
	start, end := bytes.IndexByte(element, '>')+1, bytes.LastIndexByte(element, '<')
	if end < start || bytes.Contains(element, []byte("<![CDATA[")) {
		return element
	}
	content := reference().ReplaceAllFunc(element[start:end], repairReference)
	content = bytes.ReplaceAll(content, []byte("<"), []byte("&lt;"))
	return bytes.Join([][]byte{element[:start], content, element[end:]}, nil)
}

// repairReference writes what a browser would take a reference for.
func repairReference(written []byte) []byte {
	meant := []rune(html.UnescapeString(string(written)))
	isKnown := len(meant) <= 2
	switch {
	case !isKnown:
		return escape(string(written))
	case !isXMLCharacter(meant[0]):
		return nil
	}
	return escape(string(meant))
}

func escape(s string) []byte {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(s)) // a buffer takes every write
	return escaped.Bytes()
}

func isXMLCharacter(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && r != 0xFFFE && r != 0xFFFF
}

// isStray reports whether r is what a server prints ahead of a document by mistake.
func isStray(r rune) bool { return unicode.IsSpace(r) || !isXMLCharacter(r) || r == '\ufeff' }
