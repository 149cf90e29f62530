package spec

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// address fills in path and puts it under base.
func (v Values) address(base, path string) (*url.URL, error) {
	u, err := address.Parse(base)
	if err != nil {
		return nil, err
	}
	raw := strings.TrimSuffix(u.EscapedPath(), "/")
	for piece, isName := range pathPieces(path) {
		if !isName {
			raw += escapeLiteral(piece)
			continue
		}
		written, err := v.inPath(piece)
		if err != nil {
			return nil, err
		}
		raw += written
	}
	u.RawPath = raw
	u.Path, _ = url.PathUnescape(raw) // every escape in it is ours
	return u, nil
}

// inPath returns the value of the input called name, escaped for a path. The
// commas between a list's items stay, so that the site can tell them from others.
func (v Values) inPath(name string) (string, error) {
	parts, separator := texts(items(&Input{List: true}, v.lookup(name, 0))), ","
	if _, in := v.Op.Input(name); in != nil && in.Slashes {
		parts, separator = strings.Split(strings.Join(parts, ","), "/"), "/"
	}
	isUnsafe := func(part string) bool { return part == "" || !IsSafePath(part) }
	if len(parts) == 0 || slices.ContainsFunc(parts, isUnsafe) {
		return "", types.Errorf(types.BadRequest,
			"%s cannot be part of a path: it is empty, or holds . or .. as a segment, or a control character", name).
			Fix("give a plain name or id for %s", name)
	}
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return strings.Join(parts, separator), nil
}

// IsSafePath reports whether path has no control character and no dot segment,
// even for a server that decodes it again or cuts segments at a semicolon.
func IsSafePath(path string) bool {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return false
	}
	path = strings.ToLower(path)
	for range 3 {
		path = pathSyntax.Replace(path)
	}
	for segment := range strings.SplitSeq(path, "/") {
		if name, _, _ := strings.Cut(segment, ";"); name == "." || name == ".." {
			return false
		}
	}
	return true
}

var pathSyntax = strings.NewReplacer("%25", "%", "%2e", ".", "%2f", "/", "%5c", "/", `\`, "/", "%3b", ";")

// escapeLiteral escapes what a definition wrote in an address and a URL cannot
// hold. Escapes that it wrote stay.
func escapeLiteral(s string) string {
	var b strings.Builder
	for i := range len(s) {
		c := s[i]
		escape := c <= ' ' || c > '~' || strings.IndexByte("\"#<>\\^`{|}", c) >= 0
		if c == '%' {
			_, err := url.PathUnescape(s[i:min(i+3, len(s))])
			escape = err != nil
		}
		if escape {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
