package files

import (
	"cmp"
	"mime"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/unicode/norm"

	"github.com/itda-go/itda/net"
)

const maxNameBytes = 200

// NameOf returns what the site calls the file in resp: the name in its
// Content-Disposition, or else the end of its address.
func NameOf(resp *net.Response) string {
	disposition := resp.Header.Get("Content-Disposition")
	_, params, err := mime.ParseMediaType(disposition)
	name := params["filename"]
	if _, bare, found := strings.Cut(disposition, "filename="); err != nil && found { // old servers do not quote
		bare, _, _ = strings.Cut(bare, ";")
		name = strings.Trim(bare, `" `)
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	_, contentType, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if charset, err := htmlindex.Get(contentType["charset"]); err == nil && !utf8.ValidString(name) {
		name, _ = charset.NewDecoder().String(name)
	}
	return cmp.Or(name, path.Base(resp.URL.Path))
}

var deviceNames = strings.Fields(`con prn aux nul com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9`)

// SafeName reduces name to one that is visible and harmless in any folder, on
// any system. Letters of every script stay.
func SafeName(name, mediaType string) string {
	name = norm.NFC.String(name[strings.LastIndexAny(name, `/\`)+1:])
	name = strings.Map(func(r rune) rune {
		plain := unicode.In(r, unicode.L, unicode.N, unicode.M) || strings.ContainsRune("._-", r)
		if !plain || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) {
			return '_'
		}
		return r
	}, name)
	name = strings.Trim(name, "._-")
	extension := path.Ext(name)
	if len(extension) > 16 {
		extension = ""
	}
	base := strings.TrimSuffix(name, extension)
	base = cmp.Or(strings.ToValidUTF8(base[:min(len(base), maxNameBytes)], ""), "download")
	if first, _, _ := strings.Cut(base, "."); slices.Contains(deviceNames, strings.ToLower(first)) {
		base = "_" + base
	}
	if extension == "" {
		_, subtype, _ := strings.Cut(mediaType, "/")
		if known, _ := mime.ExtensionsByType(mediaType); slices.Contains(known, "."+subtype) {
			extension = "." + subtype
		}
	}
	return base + extension
}
