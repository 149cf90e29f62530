package recording

import (
	"bytes"
	"path"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var (
	isTemplateExtension = text.Set(`.html .htm .tpl .tmpl .hbs .handlebars .mustache .ejs .vue .twig .njk`)
	isTextsExtension    = text.Set(`.po .mo .ftl .properties .xlf .xliff .arb`)
	isLanguageFolder    = text.Set(`i18n l10n lang langs language languages locale locales translation translations messages nls`)
	isAssetFolder       = text.Set(`assets static i18n l10n vendor node_modules bower_components`)
	languageTag         = text.Pattern(`(?:^|[-_./=])[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:$|[./&])`)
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
		return !holdsRecords(c.answer) // a site with no server keeps its data there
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
	name := strings.TrimSuffix(path.Base(c.url.Path), ".json")
	isNamedByLanguage := path.Ext(c.url.Path) == ".json" && languageTag().FindString(name) == name
	isAmongLanguages := isLanguageFolder(words...) && languageTag().MatchString(c.url.RequestURI())
	if !isNamedByLanguage && !isAmongLanguages {
		return false
	}
	if len(c.Response.Body.Data) == 0 { // the recording has no content
		return isAmongLanguages && path.Ext(c.url.Path) == ".json"
	}
	texts, others := 0, 0
	jsontree.Walk(c.answer, func(_ string, v jsontree.Value) {
		switch v.(type) {
		case jsontree.String:
			texts++
		case jsontree.Object, jsontree.Array:
		default:
			others++
		}
	})
	isFile := path.Ext(c.url.Path) == ".json"
	return others == 0 && !holdsRecords(c.answer) && (isFile || texts >= minTexts)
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
