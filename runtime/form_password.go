package runtime

import (
	"cmp"
	"crypto/rand"
	"slices"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
)

// A form that makes an account needs a password, which an agent must not know and
// which must not be empty. So the account gets one that no one knows.

// makeUpPassword chooses it. It is sent with the form, and kept nowhere.
func (f *formChange) makeUpPassword() error {
	fields := f.found.NewPasswords()
	isAsked := func(field *form.Field) bool { return field.Type == "password" && !field.Unseen }
	if fields == nil && slices.ContainsFunc(f.found.Fields, isAsked) { // its scripts may have hidden an optional one
		return types.Errorf(types.ResponseMismatch, "the form asks for another password than a new account's").
			Fix("refresh the site's definition; nothing was sent")
	}
	// Its start meets the usual rules for a password, and few sites take more than 20 characters.
	password := "Kqz47!" + rand.Text()[:14]
	f.call.redactor.Add(password)
	for _, field := range fields {
		f.passwords = append(f.passwords, jsontree.Member{Key: field.Name, Value: jsontree.String(password)})
	}
	return nil
}

func (f *formChange) reviewPassword() approval.Field {
	field := f.found.Field(f.passwords[0].Key)
	label := f.call.redactor.Text(cmp.Or(field.Label, field.Name))
	return approval.Field{Label: label, New: "a random one that no one is told; set another on the site"}
}
