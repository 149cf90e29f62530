package runtime

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// download saves the read's answer as a file. A trial only looks at its start.
func (c *call) download(ctx context.Context) (*Result, error) {
	req, _, err := c.readRequest(ctx)
	if err != nil {
		return nil, err
	}
	var result *Result
	resp, err := c.Net.Download(ctx, req, func(resp *net.Response, body io.Reader) (err error) {
		result, err = c.save(resp, body)
		return err
	})
	return result, c.answered(resp, err)
}

func (c *call) save(resp *net.Response, body io.Reader) (*Result, error) {
	c.hide(resp.Cookies)
	// The media type is shown, in the result or in an error, and after parsing it may be cut short.
	resp.Header.Set("Content-Type", c.redactor.Replace(resp.Header.Get("Content-Type"), "private"))
	d := files.Download{Want: c.op.Response, Response: resp, Body: body, Progress: c.req.Progress}
	if c.stage != types.StageCall {
		return &Result{}, d.Probe()
	}
	dir := cmp.Or(c.req.Out, filepath.Join(c.DB.Home(), files.Folder, c.spec.Site.Name))
	file, err := d.Save(dir, c.redactor.Text(files.NameOf(resp)))
	if err != nil {
		return nil, err
	}
	c.record.FileSHA256 = file.SHA256
	manifest, err := jsontree.From(file)
	return &Result{Data: manifest, File: file}, err
}

// saveData moves the data of an answer that is no file into one, named after the action.
func (c *call) saveData(result *Result) error {
	name, mediaType, contents := c.op.Name+".json", "application/json", jsontree.Encode(result.Data)
	if text, isText := result.Data.(jsontree.String); isText {
		name, mediaType, contents = c.op.Name+".txt", "text/plain", []byte(text)
	}
	file, err := files.Save(c.req.Out, name, mediaType, contents)
	if err != nil {
		return err
	}
	manifest, err := jsontree.From(file)
	result.Data, result.File = manifest, file
	return err
}
