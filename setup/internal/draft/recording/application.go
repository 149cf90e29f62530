package recording

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var (
	isTemplateExtension = text.Set(`.html .htm .tpl .tmpl .hbs .handlebars .mustache .ejs .vue .twig .njk`)
	isTextsExtension    = text.Set(`.po .mo .ftl .properties .xlf .xliff .arb`)
	isLanguageFolder    = text.Set(`i18n l10n lang langs language languages locale locales translation translations messages nls`)
	isAssetFolder       = text.Set(`assets static i18n l10n vendor node_modules bower_components`)
)

// isPartOfApplication reports whether c fetched one of an application's own files,
// such as a template or a translation, rather than the site's data.
func isPartOfApplication(c *call) bool {
	if !c.isGET() || c.format == spec.FormatFile {
		return false
	}
	folders := strings.Split(strings.ToLower(path.Dir(c.url.Path)), "/")
	extension := strings.ToLower(path.Ext(c.url.Path))
	switch {
	case isTemplateExtension(extension):
		return c.isByScript() && !bytes.Contains(bytes.ToLower(c.Response.Body.Data), []byte("<title"))
	case c.isPage():
		return false
	case isTextsExtension(extension):
		return true
	case extension != "" && isAssetFolder(folders...):
		return !holdsRecords(c.answer()) // a site with no server keeps its data there
	}
	return c.isTranslation()
}

func (c *call) isByScript() bool {
	header := c.Request.Header
	return c.Kind == "xhr" || c.Kind == "fetch" || header.Get("Sec-Fetch-Dest") == "empty" || header.Get("X-Requested-With") != ""
}

// minTexts is how many texts make a translation file.
const minTexts = 2

// isTranslation reports whether c asked for a language's texts and got nothing else.
func (c *call) isTranslation() bool {
	words := text.Words(c.url.Path)
	name, isFile := strings.CutSuffix(path.Base(c.url.Path), ".json")
	isNamedByLanguage := isFile && isLanguage(name)
	parts := strings.FieldsFunc(c.url.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=.-_", r) })
	isAmongLanguages := isLanguageFolder(words...) && slices.ContainsFunc(parts, isLanguage)
	if !isNamedByLanguage && !isAmongLanguages {
		return false
	}
	if len(c.Response.Body.Data) == 0 { // the recording has no content
		return isAmongLanguages && isFile
	}
	texts, others := 0, 0
	jsontree.Walk(c.answer(), func(_ string, v jsontree.Value) {
		switch v.(type) {
		case jsontree.String:
			texts++
		case jsontree.Object, jsontree.Array:
		default:
			others++
		}
	})
	return others == 0 && !holdsRecords(c.answer()) && (isFile || texts >= minTexts)
}

// isLanguage reports whether name is a tag such as en or pt-BR.
func isLanguage(name string) bool {
	base, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-")
	_, err := language.Parse(name)
	return len(base) == 2 && err == nil && base != "id" && base != "my" // words of addresses, more often than not
}

// holdsRecords reports whether there is a list of objects anywhere in v.
func holdsRecords(v jsontree.Value) bool {
	found := false
	jsontree.Walk(v, func(_ string, v jsontree.Value) {
		if list, _ := v.(jsontree.Array); len(list) > 0 {
			_, isRecord := list[0].(jsontree.Object)
			found = found || isRecord
		}
	})
	return found
}
