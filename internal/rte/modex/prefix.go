package modex

// Prefixed returns a part of s in which every key can be put anew.
func Prefixed(s Store, prefix string) Store { return prefixedStore{prefixedSource{s, prefix}, s} }

// PrefixedSource reads what was put through [Prefixed].
func PrefixedSource(s Source, prefix string) Source { return prefixedSource{s, prefix} }

type prefixedSource struct {
	source Source
	prefix string
}

func (p prefixedSource) Get(proc Proc, key string) ([]byte, bool, error) {
	return p.source.Get(proc, p.prefix+key)
}

type prefixedStore struct {
	prefixedSource
	store Store
}

func (p prefixedStore) Self() Proc                         { return p.store.Self() }
func (p prefixedStore) Put(key string, value []byte) error { return p.store.Put(p.prefix+key, value) }
func (p prefixedStore) Share(key string, value []byte) error {
	return p.store.Share(p.prefix+key, value)
}
