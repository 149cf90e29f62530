package cli

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/text"
)

func (a *app) readCommand() *cli.Command {
	return &cli.Command{
		Name:      "read",
		Category:  groupCall,
		ArgsUsage: "<address|file>",
		Action:    takes(a.read),
		Usage:     "read any page as Markdown, with no site installed",
		Description: examples(
			"itda read https://example.com/news",
			"itda read saved.html --address https://example.com/news --json"),
		Flags: []cli.Flag{option("address", "the `url` that the file came from; nothing is sent to it"), jsonFlag()},
	}
}

// A pageResult is what `itda read --json` prints. It is shaped like a call's result.
type pageResult struct {
	Status    types.Code      `json:"status"`
	Data      reading.Reading `json:"data"`
	Untrusted bool            `json:"untrusted"`
	Note      string          `json:"note"`
}

func (a *app) read(ctx context.Context, c *cli.Command, args []string) error {
	r, err := a.readSource(ctx, c, args[0])
	if a.err.Clear(); err != nil {
		return err
	}
	if a.json {
		return a.out.JSON(pageResult{Status: types.OK, Data: r, Untrusted: true, Note: runtime.Note})
	}
	a.showReading(r)
	return nil
}

func (a *app) readSource(ctx context.Context, c *cli.Command, source string) (reading.Reading, error) {
	isAddress := strings.Contains(source, "://")
	switch {
	case c.IsSet("address") && isAddress:
		return reading.Reading{}, usage(c, "--address is for a saved file, and this is an address already")
	case c.IsSet("address"):
		from, err := address.Typed(c.String("address"))
		if err != nil {
			return reading.Reading{}, err
		}
		return a.readSaved(source, from)
	case !isAddress && namesFile(source):
		return reading.Reading{}, usage(c, "a saved page needs --address, which says where its links lead")
	}
	u, err := address.Typed(source)
	if err != nil {
		return reading.Reading{}, err
	}
	m, err := a.open()
	if err != nil {
		return reading.Reading{}, err
	}
	return m.ReadPage(ctx, u)
}

// namesFile keeps a file's name, even a mistyped one, from being looked up as a host.
func namesFile(source string) bool {
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		return true
	}
	host, _, _ := strings.Cut(source, "/")
	isPath := host == "" || host == "-" || host[0] == '.' || host[0] == '~'
	return isPath || strings.HasPrefix(strings.ToLower(filepath.Ext(host)), ".htm")
}

// readSaved reads a file, or for "-" stdin, without opening the data directory.
func (a *app) readSaved(path string, from *url.URL) (reading.Reading, error) {
	var body []byte
	var err error
	if path == "-" {
		body, err = text.ReadAll("standard input", a.Stdin, net.MaxAnswer)
	} else {
		body, err = text.ReadFile(path, net.MaxAnswer)
	}
	if err != nil {
		return reading.Reading{}, err
	}
	return reading.ReadAnswer(from, savedType(path, body), body)
}

// savedType returns the content type of a file, which has lost its headers.
func savedType(path string, body []byte) string {
	sniffed := http.DetectContentType(body)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".md", extension == ".txt":
		return "text/markdown"
	case !strings.HasPrefix(sniffed, "text/") && !strings.HasPrefix(extension, ".htm"):
		return sniffed
	case utf8.Valid(body): // many sites say so only in the header
		return "text/html; charset=utf-8"
	}
	return "text/html"
}

func (a *app) showReading(r reading.Reading) {
	if r.Title != "" && !strings.HasPrefix(r.Text, "# ") {
		a.out.Line("# ", r.Title)
		a.out.Line()
	}
	if r.Text == "" {
		a.err.Line("The page shows no text. It may draw itself with a script.")
	} else {
		a.out.Text(r.Text)
	}
	if r.NextPage != "" {
		a.err.Line("There is a next page: itda read ", text.Quote(r.NextPage))
	}
}
