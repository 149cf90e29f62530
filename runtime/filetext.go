package runtime

import (
	"context"
	"sync"

	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func textOption() option {
	return option{
		input:     spec.Input{Name: "text", Type: spec.Bool, Desc: "Return the file's text too (PDF, CSV, HTML, plain)"},
		appliesTo: func(op *spec.Operation, isRead bool) bool { return op.Format() == spec.FormatFile && isRead },
		isFor:     "a read of a file",
		isSet:     func(r *Request) bool { return r.Text },
		set: func(r *Request, given jsontree.Value) error {
			r.Text = given == jsontree.Bool(true)
			return nil
		},
	}
}

// presentText returns a downloaded file's description, with its text.
func (c *call) presentText(ctx context.Context, file *savedFile) (*Result, error) {
	read, err := file.source.Text(ctx)
	if err != nil {
		return nil, err
	}
	if read.IsTable {
		read.Text = files.HideColumns(read.Text, c.redactor)
	}
	manifest, _ := jsontree.From(file.source.Saved) // texts and a number always marshal
	data := manifest.(jsontree.Object).With("text", jsontree.String(read.Text))
	result, err := c.present(ctx, data, "", paging.Rest{Incomplete: read.Incomplete})
	if err != nil {
		return nil, err
	}
	result.File, result.saved = file.source.Saved, file
	return result, nil
}

// A savedFile is a download whose text can still be asked for. It keeps the call,
// whose redactor knows the secrets that went with it.
type savedFile struct {
	mu     sync.Mutex
	call   *call
	source files.Source
}

// FileText returns the text of r's File as [Request.Text] gives it, and sends
// nothing. If that is cut, meta's Next goes with the same action and inputs.
func (r *Result) FileText(ctx context.Context) (text string, meta Meta, err error) {
	f := r.saved
	if f == nil {
		return "", meta, types.Errorf(types.BadRequest, "that result has no downloaded file").Fix("call a read of a file")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	c := f.call
	c.req.Fields, c.req.JQ, c.req.Find = nil, "", ""
	if err := c.signIn(ctx); err != nil { // signing out ends the account's answers too
		return "", meta, c.redactor.Error(err)
	}
	result, err := c.presentText(ctx, f)
	if err != nil {
		return "", meta, c.redactor.Error(err)
	}
	written, _ := jsontree.Child(result.Data, "text")
	return jsontree.Text(written), result.Meta, nil
}
