package reading

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"

	"github.com/itda-go/itda/types/text"
)

// escapeLess adjusts how c escapes text. A model reads Markdown as it is
// written, so each needless escape is a character that it may copy.
func escapeLess(c *converter.Converter) {
	c.Register.TextTransformer(escapeEntities, converter.PriorityEarly)
	c.Register.TextTransformer(restoreAngles, converter.PriorityLate)
	c.Register.TextTransformer(restoreUnderscores, converter.PriorityLate)
	c.Register.UnEscaper(escapeBracket, converter.PriorityEarly)
}

var (
	entities = strings.NewReplacer("&lt;", "&amp;lt;", "&gt;", "&amp;gt;")
	angles   = strings.NewReplacer("&lt; ", "< ", " &gt;", " >", "&lt;", `\<`, "-&gt;", "->", "=&gt;", "=>", "&gt;", `\>`)
)

// escapeEntities keeps an entity that a page shows apart from those that the library writes.
func escapeEntities(_ converter.Context, s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return entities.Replace(s)
}

// restoreAngles writes < and > as themselves, escaped where they could be markup.
func restoreAngles(_ converter.Context, s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return angles.Replace(s)
}

var underscoreInWord = text.Pattern(`([\pL\pN])` + string(marker.MarkerEscaping) + `_([\pL\pN])`)

// restoreUnderscores leaves snake_case alone, which Markdown never takes for emphasis.
func restoreUnderscores(_ converter.Context, s string) string {
	if !strings.Contains(s, "_") {
		return s
	}
	return underscoreInWord().ReplaceAllString(s, "${1}_$2")
}

// escapeBracket escapes every [. The library would search the rest of the line
// for a ], in time that grows with the square of the line.
func escapeBracket(chars []byte, index int) int {
	const escapeOne, notMine = 1, -1
	if chars[index] == '[' {
		return escapeOne
	}
	return notMine
}
