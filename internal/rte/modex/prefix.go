package modex

// Prefixed returns a part of s in which every key can be put anew.
func Prefixed(s Store, prefix string) Store { return prefixedStore{s, prefix} }

type prefixedStore struct {
	store  Store
	prefix string
}

func (p prefixedStore) Get(proc Proc, key string) ([]byte, bool, error) {
	return p.store.Get(proc, p.prefix+key)
}

func (p prefixedStore) Self() Proc                         { return p.store.Self() }
func (p prefixedStore) Put(key string, value []byte) error { return p.store.Put(p.prefix+key, value) }
func (p prefixedStore) Share(key string, value []byte) error {
	return p.store.Share(p.prefix+key, value)
}
