package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A segment is one step of a path.
type segment struct {
	text string
	// isName says that it is a record's own name, and not part of the route.
	isName bool
	// choosesRoute says that, though given as a name, it stands where the site
	// looks for a route.
	choosesRoute bool
}

// placeholder stands for an input in a declared path.
const placeholder = "{}"

func splitPath(p string) []segment {
	var segments []segment
	for text := range strings.FieldsFuncSeq(unescape(p), func(r rune) bool { return r == '/' || r == '\\' }) {
		segments = append(segments, segment{text: text})
	}
	return segments
}

// declaredSegments returns the segments of a path such as /pages/{title}.
func declaredSegments(route string) []segment {
	for _, name := range spec.PathPlaceholders(route) {
		route = strings.Replace(route, "{"+name+"}", "/"+placeholder+"/", 1)
	}
	return splitPath(route)
}

// segments returns the segments of s's path. What its route does not spell out
// is a name.
func (s subject) segments() []segment {
	segments, declared := splitPath(s.path), declaredSegments(s.Route)
	if !slices.ContainsFunc(declared, func(d segment) bool { return d.text == placeholder }) {
		return segments
	}
	for i := range segments {
		segments[i].isName = !takesVerb(s.Route)
		segments[i].choosesRoute = declared[0].text == placeholder
	}
	return segments
}

// takesVerb reports whether a declared path has an input such as {action}.
func takesVerb(route string) bool {
	return slices.ContainsFunc(spec.PathPlaceholders(route), func(name string) bool {
		f := field{key: name}
		return f.isVerb() || f.isMode()
	})
}

// stem returns s without its parameters and its extension.
func (s segment) stem() string {
	text, _, _ := strings.Cut(s.text, ";")
	if dot := strings.LastIndexByte(text, '.'); dot > 0 && len(text)-dot <= maxExtension {
		return text[:dot]
	}
	return text
}

// maxExtension is the length of ".action". What is longer is a word, as in tasks.archive.
const maxExtension = 7

func (s segment) extension() string {
	text, _, _ := strings.Cut(s.text, ";")
	return strings.ToLower(path.Ext(text))
}

var (
	isScriptExtension = text.Set(`.action .ashx .asp .aspx .cfm .cgi .do .jsp .php .pl`)
	isAssetExtension  = text.Set(`.avif .css .gif .ico .jpeg .jpg .js .map .mjs .png .svg .ttf .webp .woff .woff2`)
)

// words returns the words of s. An extension is left out unless it is a change
// word itself, as in tasks.delete.
func (s segment) words() []string {
	if gradeOf(strings.TrimPrefix(s.extension(), ".")) >= verb && s.extension() != ".patch" {
		return words(s.text)
	}
	return words(s.stem())
}

func (s segment) isScript() bool { return isScriptExtension(s.extension()) }
func (s segment) isAsset() bool  { return isAssetExtension(s.extension()) }
func (s segment) isID() bool     { return s.text == placeholder || address.IsID(s.stem()) }

// isYear reports whether s could be one, as in /archive/2024.
func (s segment) isYear() bool { return address.HasDate(s.text + "/1") }

// isFile reports whether s names a file that a server hands out as it is.
func (s segment) isFile() bool { return s.extension() != "" && !s.isScript() }
