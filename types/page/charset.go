package page

import (
	"bytes"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
)

// Decode returns body as UTF-8. Text other than a page is that already, unless
// its content type or a byte order mark says otherwise.
func Decode(body []byte, contentType string) []byte {
	text, _ := decode(body, contentType)
	return text
}

func decode(body []byte, contentType string) (text []byte, charsetName string) {
	if !IsHTML(contentType, body) {
		contentType = WithCharset(contentType, body, "utf-8")
	}
	encoding, charsetName, _ := charset.DetermineEncoding(body, contentType)
	text, _ = encoding.NewDecoder().Bytes(body) // bad input becomes U+FFFD
	return bytes.TrimPrefix(text, []byte("\ufeff")), charsetName
}

// WithCharset returns contentType with this charset, unless it names one itself.
func WithCharset(contentType string, body []byte, name string) string {
	if name == "" || namesCharset(contentType) {
		return contentType
	}
	return MediaType(contentType, body) + "; charset=" + name
}

func namesCharset(contentType string) bool {
	_, _, certain := charset.DetermineEncoding(nil, contentType)
	return certain
}

// OwnCharset returns the encoding to record for a page whose content type names
// none, or "" if it does. [Decode] sees only the first 1,024 bytes, and a page
// may declare its encoding later, or be UTF-8 without saying so.
func (p *Page) OwnCharset(contentType string, body []byte) string {
	if namesCharset(contentType) || strings.HasPrefix(p.Charset, "utf-16") {
		return ""
	}
	for _, meta := range p.Elements(atom.Meta) {
		label := Attr(meta, "charset")
		if strings.EqualFold(Attr(meta, "http-equiv"), "content-type") {
			_, label, _ = strings.Cut(strings.ToLower(Attr(meta, "content")), "charset=")
		}
		// A page that could be read this far is not UTF-16, whatever it says.
		if _, name := charset.Lookup(label); name != "" && !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	if utf8.Valid(body) {
		return "utf-8"
	}
	return p.Charset
}

// ParseInOwnCharset is [Parse] for a page whose encoding no definition records. Like
// a browser, it starts again if the page turns out to be in another.
func ParseInOwnCharset(u *url.URL, contentType string, body []byte) (*Page, error) {
	p, err := Parse(u, contentType, body)
	if err != nil {
		return nil, err
	}
	if own := p.OwnCharset(contentType, body); own != "" && own != p.Charset {
		return Parse(u, WithCharset(contentType, body, own), body)
	}
	return p, nil
}
