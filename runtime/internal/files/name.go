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

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/unicode/norm"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/text"
)

const maxNameBytes = 200

// NameOf returns what the site calls the file in resp: the name in its
// Content-Disposition, or else the end of its address.
func NameOf(resp *net.Response) string {
	disposition := resp.Header.Get("Content-Disposition")
	if name := extendedName(disposition); name != "" {
		return name
	}
	name := plainName(disposition)
	words := mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	if decoded, err := words.DecodeHeader(name); err == nil {
		name = decoded
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	if !utf8.ValidString(name) {
		_, contentType, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
		name = decode(name, cmp.Or(contentType["charset"], "iso-8859-1"))
	}
	return cmp.Or(name, path.Base(resp.URL.Path))
}

var (
	extendedParameter = text.Pattern(`(?i)\bfilename\*\s*=\s*"?([\w-]+)'[\w-]*'([^;"]+)`)
	plainParameter    = text.Pattern(`(?i)\bfilename\s*=\s*(?:"([^"]*)|([^;]*))`)
)

// extendedName reads filename* (RFC 8187), which package mime drops unless it is UTF-8.
func extendedName(disposition string) string {
	found := extendedParameter().FindStringSubmatch(disposition)
	if found == nil {
		return ""
	}
	name, _ := url.PathUnescape(strings.TrimSpace(found[2])) // "" if it is not escaped properly
	return decode(name, found[1])
}

func plainName(disposition string) string {
	if _, parameters, err := mime.ParseMediaType(disposition); err == nil {
		return parameters["filename"]
	}
	if found := plainParameter().FindStringSubmatch(disposition); found != nil { // old servers do not quote
		return strings.TrimSpace(found[1] + found[2])
	}
	return ""
}

// decode returns name in UTF-8, or "" if its encoding is not known.
func decode(name, label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ = encoding.NewDecoder().String(name) // what it cannot read becomes U+FFFD
	return name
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
