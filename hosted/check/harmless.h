/* The properties of properties.h that may differ without harm, and when. settings.h has the cases. */
HARMLESS(H5Pset_buffer, AT_ALL_TIMES)
HARMLESS(H5Pset_cache, AT_ALL_TIMES)
HARMLESS(H5Pset_chunk_cache, AT_ALL_TIMES)
HARMLESS(H5Pset_preserve, AT_ALL_TIMES)
HARMLESS(H5Pset_sieve_buf_size, AT_ALL_TIMES)
HARMLESS(H5Pset_alignment, TO_READERS)
HARMLESS(H5Pset_btree_ratios, TO_READERS)
HARMLESS(H5Pset_coll_metadata_write, TO_READERS)
HARMLESS(H5Pset_gc_references, TO_READERS)
HARMLESS(H5Pset_meta_block_size, TO_READERS)
HARMLESS(H5Pset_small_data_block_size, TO_READERS)
/* The cache's size decides when a collective read sends an entry again. */
HARMLESS(H5Pset_mdc_config, TO_LONE_READERS)
