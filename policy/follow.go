package policy

// MayFollow is [MayOpen] for a request with no more evidence than its address.
func MayFollow(r Request) bool { return MayOpen(Target{Request: r, Given: true}).Allowed }
