package extract

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

const (
	byteOrderMark  = "\ufeff"
	defaultCharset = "windows-1252" // what browsers assume
)

var metaCharset = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<meta\s[^<>]*charset`) })

// Charset returns the name of the encoding that the page is read in.
func (a *Answer) Charset() string { return a.charset() }

// findCharset looks past the first 1,024 bytes, where the library gives up.
func (a *Answer) findCharset() string {
	_, name, certain := charset.DetermineEncoding(a.body, a.header.Get("Content-Type"))
	if certain || name != defaultCharset {
		return name
	}
	if utf8.Valid(a.body) && utf8.RuneCount(a.body) < len(a.body) {
		return "utf-8"
	}
	if at := metaCharset().FindIndex(a.body[:min(len(a.body), 64<<10)]); at != nil {
		_, name, _ = charset.DetermineEncoding(a.body[at[0]:], "")
	}
	return name
}

// jsonSource obeys a declared charset only for a body that is not UTF-8, since
// servers put their default charset on JSON that is.
func (a *Answer) jsonSource() []byte {
	if !utf8.Valid(a.body) {
		if _, name, certain := charset.DetermineEncoding(a.body, a.header.Get("Content-Type")); certain {
			return decode(a.body, name)
		}
	}
	return a.body
}

// decode returns body as UTF-8. Bad input becomes U+FFFD.
func decode(body []byte, label string) []byte {
	if encoding, _ := charset.Lookup(label); encoding != nil {
		body, _ = encoding.NewDecoder().Bytes(body)
	}
	return bytes.TrimPrefix(body, []byte(byteOrderMark))
}
