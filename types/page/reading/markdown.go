package reading

import (
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
)

// Markdown returns what a person sees in the element n of p, with its headings,
// lists, tables, code and links. Secrets that stand beside a label are hidden.
func Markdown(p *page.Page, n *html.Node) string {
	return render(p, n, func(*html.Node) bool { return true })
}

// render is [Markdown] for only the nodes that keeps accepts.
func render(p *page.Page, n *html.Node, keeps func(*html.Node) bool) string {
	root := element(atom.Div)
	c := &copier{page: p, keeps: keeps}
	if page.Is(n, atom.Li, atom.Td, atom.Th, atom.Tr) { // not as an item of a list of one
		c.copyChildren(root, n)
	} else {
		c.copy(root, n)
	}
	joinTexts(root)
	markdown, err := markdownConverter().ConvertNode(root)
	if err != nil {
		return "" // only a wrong set of plugins fails
	}
	return withoutSecrets(string(markdown))
}

var markdownConverter = sync.OnceValue(func() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithHorizontalRule("---")),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	c.Register.RendererFor("a", converter.TagTypeInline, renderLink, converter.PriorityEarly)
	escapeLess(c)
	return c
})

var targetEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C")

// renderLink writes a link's address as the page has it. The library would
// encode its query afresh, and some sites answer only to their own spelling.
func renderLink(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	var content strings.Builder
	ctx.RenderChildNodes(ctx.WithValue("is_inside_link", true), &content, n)
	label := strings.TrimSpace(content.String())
	before, after, _ := strings.Cut(content.String(), label)
	if label != "" {
		label = "[" + strings.Join(strings.Fields(label), " ") + "](" + targetEscapes.Replace(page.Attr(n, "href")) + ")"
	}
	_, _ = w.WriteString(before + label + after) // w is a buffer
	return converter.RenderSuccess
}

func withoutSecrets(s string) string { return new(redact.Redactor).Text(s) }
