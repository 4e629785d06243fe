// Code generated from abi/internal/table/calls.txt. DO NOT EDIT.

package cmpi

import (
	"context"
	"io"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

var functionNames = [...]string{
	"MPI_Init",
	"MPI_Init_thread",
	"MPI_Finalize",
	"MPI_Initialized",
	"MPI_Finalized",
	"MPI_Query_thread",
	"MPI_Is_thread_main",
	"MPI_Abort",
	"MPI_Get_version",
	"MPI_Abi_get_version",
	"MPI_Abi_get_info",
	"MPI_Abi_get_fortran_info",
	"MPI_Abi_set_fortran_info",
	"MPI_Abi_get_fortran_booleans",
	"MPI_Abi_set_fortran_booleans",
	"MPI_Get_hw_resource_info",
	"MPI_Get_library_version",
	"MPI_Get_processor_name",
	"MPI_Alloc_mem",
	"MPI_Free_mem",
	"MPI_Get_address",
	"MPI_Address",
	"MPI_Wtime",
	"MPI_Wtick",
	"MPI_Pcontrol",
	"MPI_Aint_add",
	"MPI_Aint_diff",
	"MPI_Session_init",
	"MPI_Session_finalize",
	"MPI_Session_get_info",
	"MPI_Session_get_num_psets",
	"MPI_Session_get_nth_pset",
	"MPI_Session_get_pset_info",
	"MPI_Group_from_session_pset",
	"MPI_Session_attach_buffer",
	"MPI_Session_detach_buffer",
	"MPI_Session_flush_buffer",
	"MPI_Session_iflush_buffer",
	"MPI_Send",
	"MPI_Ssend",
	"MPI_Bsend",
	"MPI_Rsend",
	"MPI_Recv",
	"MPI_Isend",
	"MPI_Issend",
	"MPI_Ibsend",
	"MPI_Irsend",
	"MPI_Irecv",
	"MPI_Send_init",
	"MPI_Ssend_init",
	"MPI_Bsend_init",
	"MPI_Rsend_init",
	"MPI_Recv_init",
	"MPI_Sendrecv",
	"MPI_Sendrecv_replace",
	"MPI_Isendrecv",
	"MPI_Isendrecv_replace",
	"MPI_Probe",
	"MPI_Iprobe",
	"MPI_Mprobe",
	"MPI_Improbe",
	"MPI_Mrecv",
	"MPI_Imrecv",
	"MPI_Buffer_attach",
	"MPI_Buffer_detach",
	"MPI_Buffer_flush",
	"MPI_Buffer_iflush",
	"MPI_Comm_attach_buffer",
	"MPI_Comm_detach_buffer",
	"MPI_Comm_flush_buffer",
	"MPI_Comm_iflush_buffer",
	"MPI_Wait",
	"MPI_Test",
	"MPI_Waitall",
	"MPI_Testall",
	"MPI_Waitany",
	"MPI_Testany",
	"MPI_Waitsome",
	"MPI_Testsome",
	"MPI_Request_get_status",
	"MPI_Request_get_status_all",
	"MPI_Request_get_status_any",
	"MPI_Request_get_status_some",
	"MPI_Start",
	"MPI_Startall",
	"MPI_Cancel",
	"MPI_Request_free",
	"MPI_Grequest_start",
	"MPI_Grequest_complete",
	"MPI_Test_cancelled",
	"MPI_Get_count",
	"MPI_Get_elements",
	"MPI_Get_elements_x",
	"MPI_Status_set_elements",
	"MPI_Status_set_elements_x",
	"MPI_Status_set_cancelled",
	"MPI_Status_get_source",
	"MPI_Status_get_tag",
	"MPI_Status_get_error",
	"MPI_Status_set_source",
	"MPI_Status_set_tag",
	"MPI_Status_set_error",
	"MPI_Psend_init",
	"MPI_Precv_init",
	"MPI_Pready",
	"MPI_Pready_range",
	"MPI_Pready_list",
	"MPI_Parrived",
	"MPI_Type_contiguous",
	"MPI_Type_vector",
	"MPI_Type_create_hvector",
	"MPI_Type_hvector",
	"MPI_Type_indexed",
	"MPI_Type_create_hindexed",
	"MPI_Type_hindexed",
	"MPI_Type_create_indexed_block",
	"MPI_Type_create_hindexed_block",
	"MPI_Type_create_struct",
	"MPI_Type_struct",
	"MPI_Type_create_subarray",
	"MPI_Type_create_darray",
	"MPI_Type_create_resized",
	"MPI_Type_dup",
	"MPI_Type_commit",
	"MPI_Type_free",
	"MPI_Type_size",
	"MPI_Type_size_x",
	"MPI_Type_get_extent",
	"MPI_Type_get_extent_x",
	"MPI_Type_get_true_extent",
	"MPI_Type_get_true_extent_x",
	"MPI_Type_extent",
	"MPI_Type_lb",
	"MPI_Type_ub",
	"MPI_Type_get_envelope",
	"MPI_Type_get_envelope_c",
	"MPI_Type_get_contents",
	"MPI_Type_get_contents_c",
	"MPI_Type_match_size",
	"MPI_Type_create_f90_integer",
	"MPI_Type_create_f90_real",
	"MPI_Type_create_f90_complex",
	"MPI_Type_get_value_index",
	"MPI_Type_set_name",
	"MPI_Type_get_name",
	"MPI_Pack",
	"MPI_Unpack",
	"MPI_Pack_size",
	"MPI_Pack_external",
	"MPI_Unpack_external",
	"MPI_Pack_external_size",
	"MPI_Barrier",
	"MPI_Ibarrier",
	"MPI_Barrier_init",
	"MPI_Bcast",
	"MPI_Ibcast",
	"MPI_Bcast_init",
	"MPI_Gather",
	"MPI_Igather",
	"MPI_Gather_init",
	"MPI_Gatherv",
	"MPI_Igatherv",
	"MPI_Gatherv_init",
	"MPI_Scatter",
	"MPI_Iscatter",
	"MPI_Scatter_init",
	"MPI_Scatterv",
	"MPI_Iscatterv",
	"MPI_Scatterv_init",
	"MPI_Allgather",
	"MPI_Iallgather",
	"MPI_Allgather_init",
	"MPI_Allgatherv",
	"MPI_Iallgatherv",
	"MPI_Allgatherv_init",
	"MPI_Alltoall",
	"MPI_Ialltoall",
	"MPI_Alltoall_init",
	"MPI_Alltoallv",
	"MPI_Ialltoallv",
	"MPI_Alltoallv_init",
	"MPI_Alltoallw",
	"MPI_Ialltoallw",
	"MPI_Alltoallw_init",
	"MPI_Reduce",
	"MPI_Ireduce",
	"MPI_Reduce_init",
	"MPI_Allreduce",
	"MPI_Iallreduce",
	"MPI_Allreduce_init",
	"MPI_Scan",
	"MPI_Iscan",
	"MPI_Scan_init",
	"MPI_Exscan",
	"MPI_Iexscan",
	"MPI_Exscan_init",
	"MPI_Reduce_scatter_block",
	"MPI_Ireduce_scatter_block",
	"MPI_Reduce_scatter_block_init",
	"MPI_Reduce_scatter",
	"MPI_Ireduce_scatter",
	"MPI_Reduce_scatter_init",
	"MPI_Neighbor_allgather",
	"MPI_Ineighbor_allgather",
	"MPI_Neighbor_allgather_init",
	"MPI_Neighbor_allgatherv",
	"MPI_Ineighbor_allgatherv",
	"MPI_Neighbor_allgatherv_init",
	"MPI_Neighbor_alltoall",
	"MPI_Ineighbor_alltoall",
	"MPI_Neighbor_alltoall_init",
	"MPI_Neighbor_alltoallv",
	"MPI_Ineighbor_alltoallv",
	"MPI_Neighbor_alltoallv_init",
	"MPI_Neighbor_alltoallw",
	"MPI_Ineighbor_alltoallw",
	"MPI_Neighbor_alltoallw_init",
	"MPI_Reduce_local",
	"MPI_Op_create",
	"MPI_Op_create_c",
	"MPIX_Op_create_x",
	"MPI_Op_commutative",
	"MPI_Op_free",
	"MPI_Group_size",
	"MPI_Group_rank",
	"MPI_Group_compare",
	"MPI_Group_union",
	"MPI_Group_intersection",
	"MPI_Group_difference",
	"MPI_Group_incl",
	"MPI_Group_excl",
	"MPI_Group_range_incl",
	"MPI_Group_range_excl",
	"MPI_Group_translate_ranks",
	"MPI_Group_free",
	"MPI_Comm_rank",
	"MPI_Comm_size",
	"MPI_Comm_group",
	"MPI_Comm_compare",
	"MPI_Comm_dup",
	"MPI_Comm_dup_with_info",
	"MPI_Comm_idup",
	"MPI_Comm_idup_with_info",
	"MPI_Comm_create",
	"MPI_Comm_create_group",
	"MPI_Comm_create_from_group",
	"MPI_Comm_split",
	"MPI_Comm_split_type",
	"MPI_Comm_free",
	"MPI_Comm_test_inter",
	"MPI_Comm_remote_size",
	"MPI_Comm_remote_group",
	"MPI_Intercomm_create",
	"MPI_Intercomm_create_from_groups",
	"MPI_Intercomm_merge",
	"MPI_Comm_set_name",
	"MPI_Comm_get_name",
	"MPI_Comm_set_info",
	"MPI_Comm_get_info",
	"MPI_Comm_spawn",
	"MPI_Comm_spawn_multiple",
	"MPI_Comm_get_parent",
	"MPI_Open_port",
	"MPI_Close_port",
	"MPI_Comm_accept",
	"MPI_Comm_connect",
	"MPI_Comm_join",
	"MPI_Comm_disconnect",
	"MPI_Publish_name",
	"MPI_Unpublish_name",
	"MPI_Lookup_name",
	"MPIX_Comm_revoke",
	"MPIX_Comm_shrink",
	"MPIX_Comm_agree",
	"MPIX_Comm_get_failed",
	"MPIX_Comm_failure_ack",
	"MPIX_Comm_failure_get_acked",
	"MPIX_Comm_ack_failed",
	"MPIX_Comm_is_revoked",
	"MPIX_Comm_iagree",
	"MPIX_Comm_ishrink",
	"MPI_Topo_test",
	"MPI_Dims_create",
	"MPI_Cart_create",
	"MPI_Cart_map",
	"MPI_Cartdim_get",
	"MPI_Cart_get",
	"MPI_Cart_rank",
	"MPI_Cart_coords",
	"MPI_Cart_shift",
	"MPI_Cart_sub",
	"MPI_Graph_create",
	"MPI_Graph_map",
	"MPI_Graphdims_get",
	"MPI_Graph_get",
	"MPI_Graph_neighbors_count",
	"MPI_Graph_neighbors",
	"MPI_Dist_graph_create",
	"MPI_Dist_graph_create_adjacent",
	"MPI_Dist_graph_neighbors_count",
	"MPI_Dist_graph_neighbors",
	"MPI_Win_create",
	"MPI_Win_create_dynamic",
	"MPI_Win_allocate",
	"MPI_Win_allocate_shared",
	"MPI_Win_shared_query",
	"MPI_Win_attach",
	"MPI_Win_detach",
	"MPI_Win_free",
	"MPI_Win_get_group",
	"MPI_Win_set_name",
	"MPI_Win_get_name",
	"MPI_Win_set_info",
	"MPI_Win_get_info",
	"MPI_Put",
	"MPI_Get",
	"MPI_Accumulate",
	"MPI_Get_accumulate",
	"MPI_Rput",
	"MPI_Rget",
	"MPI_Raccumulate",
	"MPI_Rget_accumulate",
	"MPI_Fetch_and_op",
	"MPI_Compare_and_swap",
	"MPI_Win_fence",
	"MPI_Win_post",
	"MPI_Win_start",
	"MPI_Win_complete",
	"MPI_Win_wait",
	"MPI_Win_test",
	"MPI_Win_lock",
	"MPI_Win_unlock",
	"MPI_Win_lock_all",
	"MPI_Win_unlock_all",
	"MPI_Win_flush",
	"MPI_Win_flush_all",
	"MPI_Win_flush_local",
	"MPI_Win_flush_local_all",
	"MPI_Win_sync",
	"MPI_File_open",
	"MPI_File_close",
	"MPI_File_delete",
	"MPI_File_set_size",
	"MPI_File_preallocate",
	"MPI_File_get_size",
	"MPI_File_get_group",
	"MPI_File_get_amode",
	"MPI_File_set_info",
	"MPI_File_get_info",
	"MPI_File_set_view",
	"MPI_File_get_view",
	"MPI_File_get_type_extent",
	"MPI_File_seek",
	"MPI_File_get_position",
	"MPI_File_get_byte_offset",
	"MPI_File_seek_shared",
	"MPI_File_get_position_shared",
	"MPI_File_set_atomicity",
	"MPI_File_get_atomicity",
	"MPI_File_sync",
	"MPI_Register_datarep",
	"MPI_File_read_at",
	"MPI_File_iread_at",
	"MPI_File_read_at_all",
	"MPI_File_iread_at_all",
	"MPI_File_read_at_all_begin",
	"MPI_File_read_at_all_end",
	"MPI_File_read",
	"MPI_File_iread",
	"MPI_File_read_all",
	"MPI_File_iread_all",
	"MPI_File_read_all_begin",
	"MPI_File_read_all_end",
	"MPI_File_read_shared",
	"MPI_File_iread_shared",
	"MPI_File_read_ordered",
	"MPI_File_read_ordered_begin",
	"MPI_File_read_ordered_end",
	"MPI_File_write_at",
	"MPI_File_iwrite_at",
	"MPI_File_write_at_all",
	"MPI_File_iwrite_at_all",
	"MPI_File_write_at_all_begin",
	"MPI_File_write_at_all_end",
	"MPI_File_write",
	"MPI_File_iwrite",
	"MPI_File_write_all",
	"MPI_File_iwrite_all",
	"MPI_File_write_all_begin",
	"MPI_File_write_all_end",
	"MPI_File_write_shared",
	"MPI_File_iwrite_shared",
	"MPI_File_write_ordered",
	"MPI_File_write_ordered_begin",
	"MPI_File_write_ordered_end",
	"MPI_Comm_create_keyval",
	"MPI_Keyval_create",
	"MPI_Type_create_keyval",
	"MPI_Win_create_keyval",
	"MPI_Comm_free_keyval",
	"MPI_Keyval_free",
	"MPI_Type_free_keyval",
	"MPI_Win_free_keyval",
	"MPI_Comm_set_attr",
	"MPI_Attr_put",
	"MPI_Type_set_attr",
	"MPI_Win_set_attr",
	"MPI_Comm_get_attr",
	"MPI_Attr_get",
	"MPI_Type_get_attr",
	"MPI_Win_get_attr",
	"MPI_Comm_delete_attr",
	"MPI_Attr_delete",
	"MPI_Type_delete_attr",
	"MPI_Win_delete_attr",
	"MPI_Info_create",
	"MPI_Info_create_env",
	"MPI_Info_dup",
	"MPI_Info_free",
	"MPI_Info_set",
	"MPI_Info_delete",
	"MPI_Info_get",
	"MPI_Info_get_string",
	"MPI_Info_get_valuelen",
	"MPI_Info_get_nkeys",
	"MPI_Info_get_nthkey",
	"MPI_Comm_create_errhandler",
	"MPI_Errhandler_create",
	"MPI_Win_create_errhandler",
	"MPI_File_create_errhandler",
	"MPI_Session_create_errhandler",
	"MPIX_Comm_create_errhandler_x",
	"MPIX_Win_create_errhandler_x",
	"MPIX_File_create_errhandler_x",
	"MPIX_Session_create_errhandler_x",
	"MPI_Comm_set_errhandler",
	"MPI_Errhandler_set",
	"MPI_Win_set_errhandler",
	"MPI_Comm_get_errhandler",
	"MPI_Errhandler_get",
	"MPI_Win_get_errhandler",
	"MPI_Comm_call_errhandler",
	"MPI_Win_call_errhandler",
	"MPI_Session_set_errhandler",
	"MPI_Session_get_errhandler",
	"MPI_Session_call_errhandler",
	"MPI_File_set_errhandler",
	"MPI_File_get_errhandler",
	"MPI_File_call_errhandler",
	"MPI_Errhandler_free",
	"MPI_Error_class",
	"MPI_Error_string",
	"MPI_Add_error_class",
	"MPI_Add_error_code",
	"MPI_Add_error_string",
	"MPI_Remove_error_class",
	"MPI_Remove_error_code",
	"MPI_Remove_error_string",
	"MPIX_Delete_error_class",
	"MPIX_Delete_error_code",
	"MPIX_Delete_error_string",
	"MPI_T_init_thread",
	"MPI_T_finalize",
	"MPI_T_enum_get_info",
	"MPI_T_enum_get_item",
	"MPI_T_cvar_get_num",
	"MPI_T_cvar_get_info",
	"MPI_T_cvar_get_index",
	"MPI_T_cvar_handle_alloc",
	"MPI_T_cvar_handle_free",
	"MPI_T_cvar_read",
	"MPI_T_cvar_write",
	"MPI_T_pvar_get_num",
	"MPI_T_pvar_get_info",
	"MPI_T_pvar_get_index",
	"MPI_T_pvar_session_create",
	"MPI_T_pvar_session_free",
	"MPI_T_pvar_handle_alloc",
	"MPI_T_pvar_handle_free",
	"MPI_T_pvar_start",
	"MPI_T_pvar_stop",
	"MPI_T_pvar_read",
	"MPI_T_pvar_write",
	"MPI_T_pvar_reset",
	"MPI_T_pvar_readreset",
	"MPI_T_category_get_num",
	"MPI_T_category_get_info",
	"MPI_T_category_get_index",
	"MPI_T_category_get_num_events",
	"MPI_T_category_get_cvars",
	"MPI_T_category_get_pvars",
	"MPI_T_category_get_events",
	"MPI_T_category_get_categories",
	"MPI_T_category_changed",
	"MPI_T_source_get_num",
	"MPI_T_source_get_info",
	"MPI_T_source_get_timestamp",
	"MPI_T_event_get_num",
	"MPI_T_event_get_info",
	"MPI_T_event_get_index",
	"MPI_T_event_handle_alloc",
	"MPI_T_event_handle_set_info",
	"MPI_T_event_handle_get_info",
	"MPI_T_event_register_callback",
	"MPI_T_event_callback_set_info",
	"MPI_T_event_callback_get_info",
	"MPI_T_event_handle_free",
	"MPI_T_event_set_dropped_handler",
	"MPI_T_event_read",
	"MPI_T_event_copy",
	"MPI_T_event_get_timestamp",
	"MPI_T_event_get_source",
	"MPIX_Info_set_hex",
	"MPIX_Type_iov_len",
	"MPIX_Type_iov",
	"MPIX_Grequest_start",
	"MPIX_Grequest_class_create",
	"MPIX_Grequest_class_allocate",
	"MPIX_Async_start",
	"MPIX_Async_spawn",
	"MPIX_Threadcomm_init",
	"MPIX_Threadcomm_start",
	"MPIX_Threadcomm_finish",
	"MPIX_Threadcomm_free",
	"MPIX_Comm_test_threadcomm",
	"MPIX_Stream_create",
	"MPIX_Stream_free",
	"MPIX_Stream_progress",
	"MPIX_Stream_comm_create",
	"MPIX_Stream_comm_create_multiplex",
	"MPIX_Comm_get_stream",
	"MPIX_Stream_send",
	"MPIX_Stream_recv",
	"MPIX_Stream_isend",
	"MPIX_Stream_irecv",
	"MPIX_Send_enqueue",
	"MPIX_Recv_enqueue",
	"MPIX_Isend_enqueue",
	"MPIX_Irecv_enqueue",
	"MPIX_Wait_enqueue",
	"MPIX_Waitall_enqueue",
	"MPIX_Allreduce_enqueue",
	"MPIX_Async_get_state",
	"MPIX_Start_progress_thread",
	"MPIX_Stop_progress_thread",
	"MPIX_GPU_query_support",
	"MPIX_Query_cuda_support",
	"MPIX_Query_hip_support",
	"MPIX_Query_ze_support",
	"MPIX_Request_is_complete",
	"MPII_Comm_set_attr",
	"MPII_Type_set_attr",
	"MPII_Win_set_attr",
	"MPII_Comm_get_attr",
	"MPII_Type_get_attr",
	"MPII_Win_get_attr",
	"MPII_Keyval_set_proxy",
	"MPII_Grequest_set_lang_f77",
	"MPII_Op_set_cxx",
	"MPII_Errhandler_set_cxx",
	"MPII_Catch_up",
	"MPII_Exit",
	"MPI_Comm_c2f",
	"MPI_Comm_f2c",
	"MPI_Comm_toint",
	"MPI_Comm_fromint",
	"MPI_Group_c2f",
	"MPI_Group_f2c",
	"MPI_Group_toint",
	"MPI_Group_fromint",
	"MPI_Type_c2f",
	"MPI_Type_f2c",
	"MPI_Type_toint",
	"MPI_Type_fromint",
	"MPI_Op_c2f",
	"MPI_Op_f2c",
	"MPI_Op_toint",
	"MPI_Op_fromint",
	"MPI_Request_c2f",
	"MPI_Request_f2c",
	"MPI_Request_toint",
	"MPI_Request_fromint",
	"MPI_Message_c2f",
	"MPI_Message_f2c",
	"MPI_Message_toint",
	"MPI_Message_fromint",
	"MPI_Win_c2f",
	"MPI_Win_f2c",
	"MPI_Win_toint",
	"MPI_Win_fromint",
	"MPI_Info_c2f",
	"MPI_Info_f2c",
	"MPI_Info_toint",
	"MPI_Info_fromint",
	"MPI_Errhandler_c2f",
	"MPI_Errhandler_f2c",
	"MPI_Errhandler_toint",
	"MPI_Errhandler_fromint",
	"MPI_Session_c2f",
	"MPI_Session_f2c",
	"MPI_Session_toint",
	"MPI_Session_fromint",
	"MPI_File_c2f",
	"MPI_File_f2c",
	"MPI_File_toint",
	"MPI_File_fromint",
	"MPI_Status_c2f",
	"MPI_Status_f2c",
	"MPI_Status_c2f08",
	"MPI_Status_f082c",
	"MPI_Status_f2f08",
	"MPI_Status_f082f",
}

var overtakesQueue = [len(functionNames)]bool{
	43: true, // MPI_Isend
	44: true, // MPI_Issend
	46: true, // MPI_Irsend
}

// Call runs a function and returns its error code. The number is twice the
// function's place in the table, and one more for a large-count form.
// If it fills in raised, the caller must call that error handler.
func (l *Library) Call(number int, words unsafe.Pointer, raised *Raised) int {
	c, a := call{Library: l, function: number >> 1, large: number&1 != 0, raised: raised}, (*arguments)(words)
	var err error
	if l.behind() && (!overtakesQueue[c.function] || l.facts.queue.hasSends()) {
		l.catchUp()
	}
	switch c.function {
	case 0:
		err = c.MPI_Init(a)
	case 1:
		err = c.MPI_Init_thread(a)
	case 2:
		err = c.MPI_Finalize(a)
	case 3:
		err = c.MPI_Initialized(a)
	case 4:
		err = c.MPI_Finalized(a)
	case 5:
		err = c.MPI_Query_thread(a)
	case 6:
		err = c.MPI_Is_thread_main(a)
	case 7:
		err = c.MPI_Abort(a)
	case 8:
		err = c.MPI_Get_version(a)
	case 9:
		err = c.MPI_Abi_get_version(a)
	case 10:
		err = c.MPI_Abi_get_info(a)
	case 11:
		err = c.MPI_Abi_get_fortran_info(a)
	case 12:
		err = c.MPI_Abi_set_fortran_info(a)
	case 13:
		err = c.MPI_Abi_get_fortran_booleans(a)
	case 14:
		err = c.MPI_Abi_set_fortran_booleans(a)
	case 15:
		err = c.MPI_Get_hw_resource_info(a)
	case 16:
		err = c.MPI_Get_library_version(a)
	case 17:
		err = c.MPI_Get_processor_name(a)
	case 18:
		err = c.MPI_Alloc_mem(a)
	case 19:
		err = c.MPI_Free_mem(a)
	case 20:
		err = c.MPI_Get_address(a)
	case 21:
		err = c.MPI_Address(a)
	case 27:
		err = c.MPI_Session_init(a)
	case 28:
		err = c.MPI_Session_finalize(a)
	case 29:
		err = c.MPI_Session_get_info(a)
	case 30:
		err = c.MPI_Session_get_num_psets(a)
	case 31:
		err = c.MPI_Session_get_nth_pset(a)
	case 32:
		err = c.MPI_Session_get_pset_info(a)
	case 33:
		err = c.MPI_Group_from_session_pset(a)
	case 34:
		err = c.MPI_Session_attach_buffer(a)
	case 35:
		err = c.MPI_Session_detach_buffer(a)
	case 36:
		err = c.MPI_Session_flush_buffer(a)
	case 37:
		err = c.MPI_Session_iflush_buffer(a)
	case 38:
		err = c.MPI_Send(a)
	case 39:
		err = c.MPI_Ssend(a)
	case 40:
		err = c.MPI_Bsend(a)
	case 41:
		err = c.MPI_Rsend(a)
	case 42:
		err = c.MPI_Recv(a)
	case 43:
		err = c.MPI_Isend(a)
	case 44:
		err = c.MPI_Issend(a)
	case 45:
		err = c.MPI_Ibsend(a)
	case 46:
		err = c.MPI_Irsend(a)
	case 47:
		err = c.MPI_Irecv(a)
	case 48:
		err = c.MPI_Send_init(a)
	case 49:
		err = c.MPI_Ssend_init(a)
	case 50:
		err = c.MPI_Bsend_init(a)
	case 51:
		err = c.MPI_Rsend_init(a)
	case 52:
		err = c.MPI_Recv_init(a)
	case 53:
		err = c.MPI_Sendrecv(a)
	case 54:
		err = c.MPI_Sendrecv_replace(a)
	case 55:
		err = c.MPI_Isendrecv(a)
	case 56:
		err = c.MPI_Isendrecv_replace(a)
	case 57:
		err = c.MPI_Probe(a)
	case 58:
		err = c.MPI_Iprobe(a)
	case 59:
		err = c.MPI_Mprobe(a)
	case 60:
		err = c.MPI_Improbe(a)
	case 61:
		err = c.MPI_Mrecv(a)
	case 62:
		err = c.MPI_Imrecv(a)
	case 63:
		err = c.MPI_Buffer_attach(a)
	case 64:
		err = c.MPI_Buffer_detach(a)
	case 65:
		err = c.MPI_Buffer_flush(a)
	case 66:
		err = c.MPI_Buffer_iflush(a)
	case 67:
		err = c.MPI_Comm_attach_buffer(a)
	case 68:
		err = c.MPI_Comm_detach_buffer(a)
	case 69:
		err = c.MPI_Comm_flush_buffer(a)
	case 70:
		err = c.MPI_Comm_iflush_buffer(a)
	case 71:
		err = c.MPI_Wait(a)
	case 72:
		err = c.MPI_Test(a)
	case 73:
		err = c.MPI_Waitall(a)
	case 74:
		err = c.MPI_Testall(a)
	case 75:
		err = c.MPI_Waitany(a)
	case 76:
		err = c.MPI_Testany(a)
	case 77:
		err = c.MPI_Waitsome(a)
	case 78:
		err = c.MPI_Testsome(a)
	case 79:
		err = c.MPI_Request_get_status(a)
	case 80:
		err = c.MPI_Request_get_status_all(a)
	case 81:
		err = c.MPI_Request_get_status_any(a)
	case 82:
		err = c.MPI_Request_get_status_some(a)
	case 83:
		err = c.MPI_Start(a)
	case 84:
		err = c.MPI_Startall(a)
	case 85:
		err = c.MPI_Cancel(a)
	case 86:
		err = c.MPI_Request_free(a)
	case 87:
		err = c.MPI_Grequest_start(a)
	case 88:
		err = c.MPI_Grequest_complete(a)
	case 89:
		err = c.MPI_Test_cancelled(a)
	case 90:
		err = c.MPI_Get_count(a)
	case 91:
		err = c.MPI_Get_elements(a)
	case 92:
		err = c.MPI_Get_elements_x(a)
	case 93:
		err = c.MPI_Status_set_elements(a)
	case 94:
		err = c.MPI_Status_set_elements_x(a)
	case 95:
		err = c.MPI_Status_set_cancelled(a)
	case 96:
		err = c.MPI_Status_get_source(a)
	case 97:
		err = c.MPI_Status_get_tag(a)
	case 98:
		err = c.MPI_Status_get_error(a)
	case 99:
		err = c.MPI_Status_set_source(a)
	case 100:
		err = c.MPI_Status_set_tag(a)
	case 101:
		err = c.MPI_Status_set_error(a)
	case 102:
		err = c.MPI_Psend_init(a)
	case 103:
		err = c.MPI_Precv_init(a)
	case 104:
		err = c.MPI_Pready(a)
	case 105:
		err = c.MPI_Pready_range(a)
	case 106:
		err = c.MPI_Pready_list(a)
	case 107:
		err = c.MPI_Parrived(a)
	case 108:
		err = c.MPI_Type_contiguous(a)
	case 109:
		err = c.MPI_Type_vector(a)
	case 110:
		err = c.MPI_Type_create_hvector(a)
	case 111:
		err = c.MPI_Type_hvector(a)
	case 112:
		err = c.MPI_Type_indexed(a)
	case 113:
		err = c.MPI_Type_create_hindexed(a)
	case 114:
		err = c.MPI_Type_hindexed(a)
	case 115:
		err = c.MPI_Type_create_indexed_block(a)
	case 116:
		err = c.MPI_Type_create_hindexed_block(a)
	case 117:
		err = c.MPI_Type_create_struct(a)
	case 118:
		err = c.MPI_Type_struct(a)
	case 119:
		err = c.MPI_Type_create_subarray(a)
	case 120:
		err = c.MPI_Type_create_darray(a)
	case 121:
		err = c.MPI_Type_create_resized(a)
	case 122:
		err = c.MPI_Type_dup(a)
	case 123:
		err = c.MPI_Type_commit(a)
	case 124:
		err = c.MPI_Type_free(a)
	case 125:
		err = c.MPI_Type_size(a)
	case 126:
		err = c.MPI_Type_size_x(a)
	case 127:
		err = c.MPI_Type_get_extent(a)
	case 128:
		err = c.MPI_Type_get_extent_x(a)
	case 129:
		err = c.MPI_Type_get_true_extent(a)
	case 130:
		err = c.MPI_Type_get_true_extent_x(a)
	case 131:
		err = c.MPI_Type_extent(a)
	case 132:
		err = c.MPI_Type_lb(a)
	case 133:
		err = c.MPI_Type_ub(a)
	case 134:
		err = c.MPI_Type_get_envelope(a)
	case 135:
		err = c.MPI_Type_get_envelope_c(a)
	case 136:
		err = c.MPI_Type_get_contents(a)
	case 137:
		err = c.MPI_Type_get_contents_c(a)
	case 138:
		err = c.MPI_Type_match_size(a)
	case 139:
		err = c.MPI_Type_create_f90_integer(a)
	case 140:
		err = c.MPI_Type_create_f90_real(a)
	case 141:
		err = c.MPI_Type_create_f90_complex(a)
	case 142:
		err = c.MPI_Type_get_value_index(a)
	case 143:
		err = c.MPI_Type_set_name(a)
	case 144:
		err = c.MPI_Type_get_name(a)
	case 145:
		err = c.MPI_Pack(a)
	case 146:
		err = c.MPI_Unpack(a)
	case 147:
		err = c.MPI_Pack_size(a)
	case 148:
		err = c.MPI_Pack_external(a)
	case 149:
		err = c.MPI_Unpack_external(a)
	case 150:
		err = c.MPI_Pack_external_size(a)
	case 151:
		err = c.MPI_Barrier(a)
	case 152:
		err = c.MPI_Ibarrier(a)
	case 153:
		err = c.MPI_Barrier_init(a)
	case 154:
		err = c.MPI_Bcast(a)
	case 155:
		err = c.MPI_Ibcast(a)
	case 156:
		err = c.MPI_Bcast_init(a)
	case 157:
		err = c.MPI_Gather(a)
	case 158:
		err = c.MPI_Igather(a)
	case 159:
		err = c.MPI_Gather_init(a)
	case 160:
		err = c.MPI_Gatherv(a)
	case 161:
		err = c.MPI_Igatherv(a)
	case 162:
		err = c.MPI_Gatherv_init(a)
	case 163:
		err = c.MPI_Scatter(a)
	case 164:
		err = c.MPI_Iscatter(a)
	case 165:
		err = c.MPI_Scatter_init(a)
	case 166:
		err = c.MPI_Scatterv(a)
	case 167:
		err = c.MPI_Iscatterv(a)
	case 168:
		err = c.MPI_Scatterv_init(a)
	case 169:
		err = c.MPI_Allgather(a)
	case 170:
		err = c.MPI_Iallgather(a)
	case 171:
		err = c.MPI_Allgather_init(a)
	case 172:
		err = c.MPI_Allgatherv(a)
	case 173:
		err = c.MPI_Iallgatherv(a)
	case 174:
		err = c.MPI_Allgatherv_init(a)
	case 175:
		err = c.MPI_Alltoall(a)
	case 176:
		err = c.MPI_Ialltoall(a)
	case 177:
		err = c.MPI_Alltoall_init(a)
	case 178:
		err = c.MPI_Alltoallv(a)
	case 179:
		err = c.MPI_Ialltoallv(a)
	case 180:
		err = c.MPI_Alltoallv_init(a)
	case 181:
		err = c.MPI_Alltoallw(a)
	case 182:
		err = c.MPI_Ialltoallw(a)
	case 183:
		err = c.MPI_Alltoallw_init(a)
	case 184:
		err = c.MPI_Reduce(a)
	case 185:
		err = c.MPI_Ireduce(a)
	case 186:
		err = c.MPI_Reduce_init(a)
	case 187:
		err = c.MPI_Allreduce(a)
	case 188:
		err = c.MPI_Iallreduce(a)
	case 189:
		err = c.MPI_Allreduce_init(a)
	case 190:
		err = c.MPI_Scan(a)
	case 191:
		err = c.MPI_Iscan(a)
	case 192:
		err = c.MPI_Scan_init(a)
	case 193:
		err = c.MPI_Exscan(a)
	case 194:
		err = c.MPI_Iexscan(a)
	case 195:
		err = c.MPI_Exscan_init(a)
	case 196:
		err = c.MPI_Reduce_scatter_block(a)
	case 197:
		err = c.MPI_Ireduce_scatter_block(a)
	case 198:
		err = c.MPI_Reduce_scatter_block_init(a)
	case 199:
		err = c.MPI_Reduce_scatter(a)
	case 200:
		err = c.MPI_Ireduce_scatter(a)
	case 201:
		err = c.MPI_Reduce_scatter_init(a)
	case 202:
		err = c.MPI_Neighbor_allgather(a)
	case 203:
		err = c.MPI_Ineighbor_allgather(a)
	case 204:
		err = c.MPI_Neighbor_allgather_init(a)
	case 205:
		err = c.MPI_Neighbor_allgatherv(a)
	case 206:
		err = c.MPI_Ineighbor_allgatherv(a)
	case 207:
		err = c.MPI_Neighbor_allgatherv_init(a)
	case 208:
		err = c.MPI_Neighbor_alltoall(a)
	case 209:
		err = c.MPI_Ineighbor_alltoall(a)
	case 210:
		err = c.MPI_Neighbor_alltoall_init(a)
	case 211:
		err = c.MPI_Neighbor_alltoallv(a)
	case 212:
		err = c.MPI_Ineighbor_alltoallv(a)
	case 213:
		err = c.MPI_Neighbor_alltoallv_init(a)
	case 214:
		err = c.MPI_Neighbor_alltoallw(a)
	case 215:
		err = c.MPI_Ineighbor_alltoallw(a)
	case 216:
		err = c.MPI_Neighbor_alltoallw_init(a)
	case 217:
		err = c.MPI_Reduce_local(a)
	case 218:
		err = c.MPI_Op_create(a)
	case 219:
		err = c.MPI_Op_create_c(a)
	case 220:
		err = c.MPIX_Op_create_x(a)
	case 221:
		err = c.MPI_Op_commutative(a)
	case 222:
		err = c.MPI_Op_free(a)
	case 223:
		err = c.MPI_Group_size(a)
	case 224:
		err = c.MPI_Group_rank(a)
	case 225:
		err = c.MPI_Group_compare(a)
	case 226:
		err = c.MPI_Group_union(a)
	case 227:
		err = c.MPI_Group_intersection(a)
	case 228:
		err = c.MPI_Group_difference(a)
	case 229:
		err = c.MPI_Group_incl(a)
	case 230:
		err = c.MPI_Group_excl(a)
	case 231:
		err = c.MPI_Group_range_incl(a)
	case 232:
		err = c.MPI_Group_range_excl(a)
	case 233:
		err = c.MPI_Group_translate_ranks(a)
	case 234:
		err = c.MPI_Group_free(a)
	case 235:
		err = c.MPI_Comm_rank(a)
	case 236:
		err = c.MPI_Comm_size(a)
	case 237:
		err = c.MPI_Comm_group(a)
	case 238:
		err = c.MPI_Comm_compare(a)
	case 239:
		err = c.MPI_Comm_dup(a)
	case 240:
		err = c.MPI_Comm_dup_with_info(a)
	case 241:
		err = c.MPI_Comm_idup(a)
	case 242:
		err = c.MPI_Comm_idup_with_info(a)
	case 243:
		err = c.MPI_Comm_create(a)
	case 244:
		err = c.MPI_Comm_create_group(a)
	case 245:
		err = c.MPI_Comm_create_from_group(a)
	case 246:
		err = c.MPI_Comm_split(a)
	case 247:
		err = c.MPI_Comm_split_type(a)
	case 248:
		err = c.MPI_Comm_free(a)
	case 249:
		err = c.MPI_Comm_test_inter(a)
	case 250:
		err = c.MPI_Comm_remote_size(a)
	case 251:
		err = c.MPI_Comm_remote_group(a)
	case 252:
		err = c.MPI_Intercomm_create(a)
	case 253:
		err = c.MPI_Intercomm_create_from_groups(a)
	case 254:
		err = c.MPI_Intercomm_merge(a)
	case 255:
		err = c.MPI_Comm_set_name(a)
	case 256:
		err = c.MPI_Comm_get_name(a)
	case 257:
		err = c.MPI_Comm_set_info(a)
	case 258:
		err = c.MPI_Comm_get_info(a)
	case 259:
		err = c.MPI_Comm_spawn(a)
	case 260:
		err = c.MPI_Comm_spawn_multiple(a)
	case 261:
		err = c.MPI_Comm_get_parent(a)
	case 262:
		err = c.MPI_Open_port(a)
	case 263:
		err = c.MPI_Close_port(a)
	case 264:
		err = c.MPI_Comm_accept(a)
	case 265:
		err = c.MPI_Comm_connect(a)
	case 266:
		err = c.MPI_Comm_join(a)
	case 267:
		err = c.MPI_Comm_disconnect(a)
	case 268:
		err = c.MPI_Publish_name(a)
	case 269:
		err = c.MPI_Unpublish_name(a)
	case 270:
		err = c.MPI_Lookup_name(a)
	case 271:
		err = c.MPIX_Comm_revoke(a)
	case 272:
		err = c.MPIX_Comm_shrink(a)
	case 273:
		err = c.MPIX_Comm_agree(a)
	case 274:
		err = c.MPIX_Comm_get_failed(a)
	case 275:
		err = c.MPIX_Comm_failure_ack(a)
	case 276:
		err = c.MPIX_Comm_failure_get_acked(a)
	case 277:
		err = c.MPIX_Comm_ack_failed(a)
	case 278:
		err = c.MPIX_Comm_is_revoked(a)
	case 279:
		err = c.MPIX_Comm_iagree(a)
	case 280:
		err = c.MPIX_Comm_ishrink(a)
	case 281:
		err = c.MPI_Topo_test(a)
	case 282:
		err = c.MPI_Dims_create(a)
	case 283:
		err = c.MPI_Cart_create(a)
	case 284:
		err = c.MPI_Cart_map(a)
	case 285:
		err = c.MPI_Cartdim_get(a)
	case 286:
		err = c.MPI_Cart_get(a)
	case 287:
		err = c.MPI_Cart_rank(a)
	case 288:
		err = c.MPI_Cart_coords(a)
	case 289:
		err = c.MPI_Cart_shift(a)
	case 290:
		err = c.MPI_Cart_sub(a)
	case 291:
		err = c.MPI_Graph_create(a)
	case 292:
		err = c.MPI_Graph_map(a)
	case 293:
		err = c.MPI_Graphdims_get(a)
	case 294:
		err = c.MPI_Graph_get(a)
	case 295:
		err = c.MPI_Graph_neighbors_count(a)
	case 296:
		err = c.MPI_Graph_neighbors(a)
	case 297:
		err = c.MPI_Dist_graph_create(a)
	case 298:
		err = c.MPI_Dist_graph_create_adjacent(a)
	case 299:
		err = c.MPI_Dist_graph_neighbors_count(a)
	case 300:
		err = c.MPI_Dist_graph_neighbors(a)
	case 301:
		err = c.MPI_Win_create(a)
	case 302:
		err = c.MPI_Win_create_dynamic(a)
	case 303:
		err = c.MPI_Win_allocate(a)
	case 304:
		err = c.MPI_Win_allocate_shared(a)
	case 305:
		err = c.MPI_Win_shared_query(a)
	case 306:
		err = c.MPI_Win_attach(a)
	case 307:
		err = c.MPI_Win_detach(a)
	case 308:
		err = c.MPI_Win_free(a)
	case 309:
		err = c.MPI_Win_get_group(a)
	case 310:
		err = c.MPI_Win_set_name(a)
	case 311:
		err = c.MPI_Win_get_name(a)
	case 312:
		err = c.MPI_Win_set_info(a)
	case 313:
		err = c.MPI_Win_get_info(a)
	case 314:
		err = c.MPI_Put(a)
	case 315:
		err = c.MPI_Get(a)
	case 316:
		err = c.MPI_Accumulate(a)
	case 317:
		err = c.MPI_Get_accumulate(a)
	case 318:
		err = c.MPI_Rput(a)
	case 319:
		err = c.MPI_Rget(a)
	case 320:
		err = c.MPI_Raccumulate(a)
	case 321:
		err = c.MPI_Rget_accumulate(a)
	case 322:
		err = c.MPI_Fetch_and_op(a)
	case 323:
		err = c.MPI_Compare_and_swap(a)
	case 324:
		err = c.MPI_Win_fence(a)
	case 325:
		err = c.MPI_Win_post(a)
	case 326:
		err = c.MPI_Win_start(a)
	case 327:
		err = c.MPI_Win_complete(a)
	case 328:
		err = c.MPI_Win_wait(a)
	case 329:
		err = c.MPI_Win_test(a)
	case 330:
		err = c.MPI_Win_lock(a)
	case 331:
		err = c.MPI_Win_unlock(a)
	case 332:
		err = c.MPI_Win_lock_all(a)
	case 333:
		err = c.MPI_Win_unlock_all(a)
	case 334:
		err = c.MPI_Win_flush(a)
	case 335:
		err = c.MPI_Win_flush_all(a)
	case 336:
		err = c.MPI_Win_flush_local(a)
	case 337:
		err = c.MPI_Win_flush_local_all(a)
	case 338:
		err = c.MPI_Win_sync(a)
	case 339:
		err = c.MPI_File_open(a)
	case 340:
		err = c.MPI_File_close(a)
	case 341:
		err = c.MPI_File_delete(a)
	case 342:
		err = c.MPI_File_set_size(a)
	case 343:
		err = c.MPI_File_preallocate(a)
	case 344:
		err = c.MPI_File_get_size(a)
	case 345:
		err = c.MPI_File_get_group(a)
	case 346:
		err = c.MPI_File_get_amode(a)
	case 347:
		err = c.MPI_File_set_info(a)
	case 348:
		err = c.MPI_File_get_info(a)
	case 349:
		err = c.MPI_File_set_view(a)
	case 350:
		err = c.MPI_File_get_view(a)
	case 351:
		err = c.MPI_File_get_type_extent(a)
	case 352:
		err = c.MPI_File_seek(a)
	case 353:
		err = c.MPI_File_get_position(a)
	case 354:
		err = c.MPI_File_get_byte_offset(a)
	case 355:
		err = c.MPI_File_seek_shared(a)
	case 356:
		err = c.MPI_File_get_position_shared(a)
	case 357:
		err = c.MPI_File_set_atomicity(a)
	case 358:
		err = c.MPI_File_get_atomicity(a)
	case 359:
		err = c.MPI_File_sync(a)
	case 360:
		err = c.MPI_Register_datarep(a)
	case 361:
		err = c.MPI_File_read_at(a)
	case 362:
		err = c.MPI_File_iread_at(a)
	case 363:
		err = c.MPI_File_read_at_all(a)
	case 364:
		err = c.MPI_File_iread_at_all(a)
	case 365:
		err = c.MPI_File_read_at_all_begin(a)
	case 366:
		err = c.MPI_File_read_at_all_end(a)
	case 367:
		err = c.MPI_File_read(a)
	case 368:
		err = c.MPI_File_iread(a)
	case 369:
		err = c.MPI_File_read_all(a)
	case 370:
		err = c.MPI_File_iread_all(a)
	case 371:
		err = c.MPI_File_read_all_begin(a)
	case 372:
		err = c.MPI_File_read_all_end(a)
	case 373:
		err = c.MPI_File_read_shared(a)
	case 374:
		err = c.MPI_File_iread_shared(a)
	case 375:
		err = c.MPI_File_read_ordered(a)
	case 376:
		err = c.MPI_File_read_ordered_begin(a)
	case 377:
		err = c.MPI_File_read_ordered_end(a)
	case 378:
		err = c.MPI_File_write_at(a)
	case 379:
		err = c.MPI_File_iwrite_at(a)
	case 380:
		err = c.MPI_File_write_at_all(a)
	case 381:
		err = c.MPI_File_iwrite_at_all(a)
	case 382:
		err = c.MPI_File_write_at_all_begin(a)
	case 383:
		err = c.MPI_File_write_at_all_end(a)
	case 384:
		err = c.MPI_File_write(a)
	case 385:
		err = c.MPI_File_iwrite(a)
	case 386:
		err = c.MPI_File_write_all(a)
	case 387:
		err = c.MPI_File_iwrite_all(a)
	case 388:
		err = c.MPI_File_write_all_begin(a)
	case 389:
		err = c.MPI_File_write_all_end(a)
	case 390:
		err = c.MPI_File_write_shared(a)
	case 391:
		err = c.MPI_File_iwrite_shared(a)
	case 392:
		err = c.MPI_File_write_ordered(a)
	case 393:
		err = c.MPI_File_write_ordered_begin(a)
	case 394:
		err = c.MPI_File_write_ordered_end(a)
	case 395:
		err = c.MPI_Comm_create_keyval(a)
	case 396:
		err = c.MPI_Keyval_create(a)
	case 397:
		err = c.MPI_Type_create_keyval(a)
	case 398:
		err = c.MPI_Win_create_keyval(a)
	case 399:
		err = c.MPI_Comm_free_keyval(a)
	case 400:
		err = c.MPI_Keyval_free(a)
	case 401:
		err = c.MPI_Type_free_keyval(a)
	case 402:
		err = c.MPI_Win_free_keyval(a)
	case 403:
		err = c.MPI_Comm_set_attr(a)
	case 404:
		err = c.MPI_Attr_put(a)
	case 405:
		err = c.MPI_Type_set_attr(a)
	case 406:
		err = c.MPI_Win_set_attr(a)
	case 407:
		err = c.MPI_Comm_get_attr(a)
	case 408:
		err = c.MPI_Attr_get(a)
	case 409:
		err = c.MPI_Type_get_attr(a)
	case 410:
		err = c.MPI_Win_get_attr(a)
	case 411:
		err = c.MPI_Comm_delete_attr(a)
	case 412:
		err = c.MPI_Attr_delete(a)
	case 413:
		err = c.MPI_Type_delete_attr(a)
	case 414:
		err = c.MPI_Win_delete_attr(a)
	case 415:
		err = c.MPI_Info_create(a)
	case 416:
		err = c.MPI_Info_create_env(a)
	case 417:
		err = c.MPI_Info_dup(a)
	case 418:
		err = c.MPI_Info_free(a)
	case 419:
		err = c.MPI_Info_set(a)
	case 420:
		err = c.MPI_Info_delete(a)
	case 421:
		err = c.MPI_Info_get(a)
	case 422:
		err = c.MPI_Info_get_string(a)
	case 423:
		err = c.MPI_Info_get_valuelen(a)
	case 424:
		err = c.MPI_Info_get_nkeys(a)
	case 425:
		err = c.MPI_Info_get_nthkey(a)
	case 426:
		err = c.MPI_Comm_create_errhandler(a)
	case 427:
		err = c.MPI_Errhandler_create(a)
	case 428:
		err = c.MPI_Win_create_errhandler(a)
	case 429:
		err = c.MPI_File_create_errhandler(a)
	case 430:
		err = c.MPI_Session_create_errhandler(a)
	case 431:
		err = c.MPIX_Comm_create_errhandler_x(a)
	case 432:
		err = c.MPIX_Win_create_errhandler_x(a)
	case 433:
		err = c.MPIX_File_create_errhandler_x(a)
	case 434:
		err = c.MPIX_Session_create_errhandler_x(a)
	case 435:
		err = c.MPI_Comm_set_errhandler(a)
	case 436:
		err = c.MPI_Errhandler_set(a)
	case 437:
		err = c.MPI_Win_set_errhandler(a)
	case 438:
		err = c.MPI_Comm_get_errhandler(a)
	case 439:
		err = c.MPI_Errhandler_get(a)
	case 440:
		err = c.MPI_Win_get_errhandler(a)
	case 441:
		err = c.MPI_Comm_call_errhandler(a)
	case 442:
		err = c.MPI_Win_call_errhandler(a)
	case 443:
		err = c.MPI_Session_set_errhandler(a)
	case 444:
		err = c.MPI_Session_get_errhandler(a)
	case 445:
		err = c.MPI_Session_call_errhandler(a)
	case 446:
		err = c.MPI_File_set_errhandler(a)
	case 447:
		err = c.MPI_File_get_errhandler(a)
	case 448:
		err = c.MPI_File_call_errhandler(a)
	case 449:
		err = c.MPI_Errhandler_free(a)
	case 450:
		err = c.MPI_Error_class(a)
	case 451:
		err = c.MPI_Error_string(a)
	case 452:
		err = c.MPI_Add_error_class(a)
	case 453:
		err = c.MPI_Add_error_code(a)
	case 454:
		err = c.MPI_Add_error_string(a)
	case 455:
		err = c.MPI_Remove_error_class(a)
	case 456:
		err = c.MPI_Remove_error_code(a)
	case 457:
		err = c.MPI_Remove_error_string(a)
	case 458:
		err = c.MPIX_Delete_error_class(a)
	case 459:
		err = c.MPIX_Delete_error_code(a)
	case 460:
		err = c.MPIX_Delete_error_string(a)
	case 461:
		err = c.MPI_T_init_thread(a)
	case 462:
		err = c.MPI_T_finalize(a)
	case 463:
		err = c.MPI_T_enum_get_info(a)
	case 464:
		err = c.MPI_T_enum_get_item(a)
	case 465:
		err = c.MPI_T_cvar_get_num(a)
	case 466:
		err = c.MPI_T_cvar_get_info(a)
	case 467:
		err = c.MPI_T_cvar_get_index(a)
	case 468:
		err = c.MPI_T_cvar_handle_alloc(a)
	case 469:
		err = c.MPI_T_cvar_handle_free(a)
	case 470:
		err = c.MPI_T_cvar_read(a)
	case 471:
		err = c.MPI_T_cvar_write(a)
	case 472:
		err = c.MPI_T_pvar_get_num(a)
	case 473:
		err = c.MPI_T_pvar_get_info(a)
	case 474:
		err = c.MPI_T_pvar_get_index(a)
	case 475:
		err = c.MPI_T_pvar_session_create(a)
	case 476:
		err = c.MPI_T_pvar_session_free(a)
	case 477:
		err = c.MPI_T_pvar_handle_alloc(a)
	case 478:
		err = c.MPI_T_pvar_handle_free(a)
	case 479:
		err = c.MPI_T_pvar_start(a)
	case 480:
		err = c.MPI_T_pvar_stop(a)
	case 481:
		err = c.MPI_T_pvar_read(a)
	case 482:
		err = c.MPI_T_pvar_write(a)
	case 483:
		err = c.MPI_T_pvar_reset(a)
	case 484:
		err = c.MPI_T_pvar_readreset(a)
	case 485:
		err = c.MPI_T_category_get_num(a)
	case 486:
		err = c.MPI_T_category_get_info(a)
	case 487:
		err = c.MPI_T_category_get_index(a)
	case 488:
		err = c.MPI_T_category_get_num_events(a)
	case 489:
		err = c.MPI_T_category_get_cvars(a)
	case 490:
		err = c.MPI_T_category_get_pvars(a)
	case 491:
		err = c.MPI_T_category_get_events(a)
	case 492:
		err = c.MPI_T_category_get_categories(a)
	case 493:
		err = c.MPI_T_category_changed(a)
	case 494:
		err = c.MPI_T_source_get_num(a)
	case 495:
		err = c.MPI_T_source_get_info(a)
	case 496:
		err = c.MPI_T_source_get_timestamp(a)
	case 497:
		err = c.MPI_T_event_get_num(a)
	case 498:
		err = c.MPI_T_event_get_info(a)
	case 499:
		err = c.MPI_T_event_get_index(a)
	case 500:
		err = c.MPI_T_event_handle_alloc(a)
	case 501:
		err = c.MPI_T_event_handle_set_info(a)
	case 502:
		err = c.MPI_T_event_handle_get_info(a)
	case 503:
		err = c.MPI_T_event_register_callback(a)
	case 504:
		err = c.MPI_T_event_callback_set_info(a)
	case 505:
		err = c.MPI_T_event_callback_get_info(a)
	case 506:
		err = c.MPI_T_event_handle_free(a)
	case 507:
		err = c.MPI_T_event_set_dropped_handler(a)
	case 508:
		err = c.MPI_T_event_read(a)
	case 509:
		err = c.MPI_T_event_copy(a)
	case 510:
		err = c.MPI_T_event_get_timestamp(a)
	case 511:
		err = c.MPI_T_event_get_source(a)
	case 512:
		err = c.MPIX_Info_set_hex(a)
	case 513:
		err = c.MPIX_Type_iov_len(a)
	case 514:
		err = c.MPIX_Type_iov(a)
	case 515:
		err = c.MPIX_Grequest_start(a)
	case 516:
		err = c.MPIX_Grequest_class_create(a)
	case 517:
		err = c.MPIX_Grequest_class_allocate(a)
	case 518:
		err = c.MPIX_Async_start(a)
	case 519:
		err = c.MPIX_Async_spawn(a)
	case 520:
		err = c.MPIX_Threadcomm_init(a)
	case 521:
		err = c.MPIX_Threadcomm_start(a)
	case 522:
		err = c.MPIX_Threadcomm_finish(a)
	case 523:
		err = c.MPIX_Threadcomm_free(a)
	case 524:
		err = c.MPIX_Comm_test_threadcomm(a)
	case 525:
		err = c.MPIX_Stream_create(a)
	case 526:
		err = c.MPIX_Stream_free(a)
	case 527:
		err = c.MPIX_Stream_progress(a)
	case 528:
		err = c.MPIX_Stream_comm_create(a)
	case 529:
		err = c.MPIX_Stream_comm_create_multiplex(a)
	case 530:
		err = c.MPIX_Comm_get_stream(a)
	case 531:
		err = c.MPIX_Stream_send(a)
	case 532:
		err = c.MPIX_Stream_recv(a)
	case 533:
		err = c.MPIX_Stream_isend(a)
	case 534:
		err = c.MPIX_Stream_irecv(a)
	case 535:
		err = c.MPIX_Send_enqueue(a)
	case 536:
		err = c.MPIX_Recv_enqueue(a)
	case 537:
		err = c.MPIX_Isend_enqueue(a)
	case 538:
		err = c.MPIX_Irecv_enqueue(a)
	case 539:
		err = c.MPIX_Wait_enqueue(a)
	case 540:
		err = c.MPIX_Waitall_enqueue(a)
	case 541:
		err = c.MPIX_Allreduce_enqueue(a)
	case 545:
		err = c.MPIX_GPU_query_support(a)
	case 550:
		err = c.MPII_Comm_set_attr(a)
	case 551:
		err = c.MPII_Type_set_attr(a)
	case 552:
		err = c.MPII_Win_set_attr(a)
	case 553:
		err = c.MPII_Comm_get_attr(a)
	case 554:
		err = c.MPII_Type_get_attr(a)
	case 555:
		err = c.MPII_Win_get_attr(a)
	case 556:
		err = c.MPII_Keyval_set_proxy(a)
	case 557:
		err = c.MPII_Grequest_set_lang_f77(a)
	case 558:
		err = c.MPII_Op_set_cxx(a)
	case 559:
		err = c.MPII_Errhandler_set_cxx(a)
	case 560:
		err = c.MPII_Catch_up(a)
	case 561:
		err = c.MPII_Exit(a)
	}
	if err == nil && c.scratch == nil && c.operands.op == nil {
		return MPI_SUCCESS
	}
	return c.leave(err)
}

func (c *call) MPI_Init(a *arguments) error {
	if c.err != nil {
		return c.err
	}
	return c.start(MPI_THREAD_SINGLE)
}

func (c *call) MPI_Init_thread(a *arguments) error {
	level := c.int(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.startAt(level)
	if err != nil {
		return err
	}
	c.putInt(a[3], r0)
	return c.err
}

func (c *call) MPI_Finalize(a *arguments) error {
	if c.err != nil {
		return c.err
	}
	return c.finalize()
}

func (c *call) MPI_Initialized(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := c.facts.initialized.Load() != 0
	c.putBool(a[0], r0)
	return c.err
}

func (c *call) MPI_Finalized(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := c.facts.finalized.Load() != 0
	c.putBool(a[0], r0)
	return c.err
}

func (c *call) MPI_Query_thread(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := int(c.facts.threadLevel)
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_Is_thread_main(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := c.host.Thread() == c.mainThread
	c.putBool(a[0], r0)
	return c.err
}

func (c *call) MPI_Abort(a *arguments) error {
	_ = c.int(a[0])
	code := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	c.abort(code)
	return c.err
}

func (c *call) MPI_Get_version(a *arguments) error {
	c.need(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, r1 := mpi.Version, mpi.Subversion
	c.putInt(a[0], r0)
	c.putInt(a[1], r1)
	return c.err
}

func (c *call) MPI_Abi_get_version(a *arguments) error {
	c.need(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, r1 := -1, -1
	c.putInt(a[0], r0)
	c.putInt(a[1], r1)
	return c.err
}

func (c *call) MPI_Abi_get_info(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := abiInfo()
	c.putInfo(a[0], r0)
	return c.err
}

func (c *call) MPI_Abi_get_fortran_info(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := fortranInfo()
	c.putInfo(a[0], r0)
	return c.err
}

func (c *call) MPI_Abi_set_fortran_info(a *arguments) error {
	info := c.info(a[0])
	if c.err != nil {
		return c.err
	}
	return checkFortranInfo(info)
}

func (c *call) MPI_Abi_get_fortran_booleans(a *arguments) error {
	size := c.int(a[0])
	yes := a[1]
	no := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := getFortranBooleans(size, yes, no)
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Abi_set_fortran_booleans(a *arguments) error {
	size := c.int(a[0])
	yes := a[1]
	no := a[2]
	if c.err != nil {
		return c.err
	}
	return checkFortranBooleans(size, yes, no)
}

func (c *call) MPI_Get_hw_resource_info(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := job.HWResources()
	c.putInfo(a[0], r0)
	return c.err
}

func (c *call) MPI_Get_library_version(a *arguments) error {
	chars := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := putString(chars, MPI_MAX_LIBRARY_VERSION_STRING, mpi.LibraryVersion())
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Get_processor_name(a *arguments) error {
	chars := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := processorName(chars)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Alloc_mem(a *arguments) error {
	size := c.aint(a[0])
	info := c.info(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.allocate(size, info)
	if err != nil {
		return err
	}
	c.putAddress(a[2], r0)
	return c.err
}

func (c *call) MPI_Free_mem(a *arguments) error {
	ptr := a[0]
	if c.err != nil {
		return c.err
	}
	c.host.Free(ptr)
	return c.err
}

func (c *call) MPI_Get_address(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := int(ptr)
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_Address(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := int(ptr)
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_Session_init(a *arguments) error {
	info := c.info(a[0])
	handler := c.handler(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.startSession(info, handler)
	if err != nil {
		return err
	}
	c.putOwner(a[2], r0)
	return c.err
}

func (c *call) MPI_Session_finalize(a *arguments) error {
	owner := c.owner(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	err := c.finalizeSession(owner)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.sessions.null)
	return c.err
}

func (c *call) MPI_Session_get_info(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := owner.info()
	c.putInfo(a[1], r0)
	return c.err
}

func (c *call) MPI_Session_get_num_psets(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	_ = c.info(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := owner.psetCount()
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Session_get_nth_pset(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	_ = c.info(a[1])
	n := c.int(a[2])
	intp := a[3]
	chars := a[4]
	if c.err != nil {
		return c.err
	}
	return owner.nthPset(n, intp, chars)
}

func (c *call) MPI_Session_get_pset_info(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	stringArg := c.string(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := owner.psetInfo(stringArg)
	if err != nil {
		return err
	}
	c.putInfo(a[2], r0)
	return c.err
}

func (c *call) MPI_Group_from_session_pset(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	stringArg := c.string(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := owner.pset(stringArg)
	if err != nil {
		return err
	}
	c.putGroup(a[2], r0)
	return c.err
}

func (c *call) MPI_Session_attach_buffer(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	ptr := a[1]
	count := c.count(a[2])
	if c.err != nil {
		return c.err
	}
	return owner.buffer.attach(ptr, count)
}

func (c *call) MPI_Session_detach_buffer(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := owner.buffer.detach()
	if err != nil {
		return err
	}
	c.putAddress(a[1], r0)
	c.putCount(a[2], r1)
	return c.err
}

func (c *call) MPI_Session_flush_buffer(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return owner.buffer.pool.Flush()
}

func (c *call) MPI_Session_iflush_buffer(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := owner.buffer.pool.Iflush()
	c.putRequest(a[1], r0)
	return c.err
}

func (c *call) MPI_Send(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Send(data, rank, tag)
}

func (c *call) MPI_Ssend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Ssend(data, rank, tag)
}

func (c *call) MPI_Bsend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Bsend(data, rank, tag)
}

func (c *call) MPI_Rsend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Rsend(data, rank, tag)
}

func (c *call) MPI_Recv(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Recv(data, rank, tag)
	c.putStatus(a[6], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Isend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Isend(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Issend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Issend(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Ibsend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ibsend(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Irsend(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Irsend(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Irecv(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Irecv(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Send_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := sendInit(comm, data, rank, tag)
	if err != nil {
		return err
	}
	c.putQueueable(a[6], r0)
	return c.err
}

func (c *call) MPI_Ssend_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.SsendInit(data, rank, tag)
	if err != nil {
		return err
	}
	c.putPersistent(a[6], r0)
	return c.err
}

func (c *call) MPI_Bsend_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.BsendInit(data, rank, tag)
	if err != nil {
		return err
	}
	c.putPersistent(a[6], r0)
	return c.err
}

func (c *call) MPI_Rsend_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.RsendInit(data, rank, tag)
	if err != nil {
		return err
	}
	c.putPersistent(a[6], r0)
	return c.err
}

func (c *call) MPI_Recv_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := recvInit(comm, data, rank, tag)
	if err != nil {
		return err
	}
	c.putQueueable(a[6], r0)
	return c.err
}

func (c *call) MPI_Sendrecv(a *arguments) error {
	comm := c.comm(a[10])
	if c.err != nil {
		return c.err
	}
	send := c.data(a[0], a[1], a[2])
	to := c.rank(a[3])
	tag := c.tag(a[4])
	recv := c.data(a[5], a[6], a[7])
	from := c.rank(a[8])
	recvTag := c.tag(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Sendrecv(send, to, tag, recv, from, recvTag)
	c.putStatus(a[11], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Sendrecv_replace(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	to := c.rank(a[3])
	tag := c.tag(a[4])
	from := c.rank(a[5])
	recvTag := c.tag(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.SendrecvReplace(data, to, tag, from, recvTag)
	c.putStatus(a[8], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Isendrecv(a *arguments) error {
	comm := c.comm(a[10])
	if c.err != nil {
		return c.err
	}
	send := c.data(a[0], a[1], a[2])
	to := c.rank(a[3])
	tag := c.tag(a[4])
	recv := c.data(a[5], a[6], a[7])
	from := c.rank(a[8])
	recvTag := c.tag(a[9])
	c.need(a[11])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Isendrecv(send, to, tag, recv, from, recvTag)
	c.putRequest(a[11], r0)
	return c.err
}

func (c *call) MPI_Isendrecv_replace(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	to := c.rank(a[3])
	tag := c.tag(a[4])
	from := c.rank(a[5])
	recvTag := c.tag(a[6])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IsendrecvReplace(data, to, tag, from, recvTag)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Probe(a *arguments) error {
	comm := c.comm(a[2])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	tag := c.tag(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Probe(context.Background(), rank, tag)
	c.putStatus(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Iprobe(a *arguments) error {
	comm := c.comm(a[2])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	tag := c.tag(a[1])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := iprobe(comm, rank, tag)
	c.putBool(a[3], r0)
	c.putStatus(a[4], r1)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Mprobe(a *arguments) error {
	comm := c.comm(a[2])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	tag := c.tag(a[1])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := c.mprobe(comm, rank, tag)
	c.putStatus(a[4], r1)
	if err != nil {
		return err
	}
	c.putMessage(a[3], r0)
	return c.err
}

func (c *call) MPI_Improbe(a *arguments) error {
	comm := c.comm(a[2])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	tag := c.tag(a[1])
	c.need(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, err := c.improbe(comm, rank, tag)
	c.putBool(a[3], r0)
	c.putStatus(a[5], r2)
	if err != nil {
		return err
	}
	c.putMessage(a[4], r1)
	return c.err
}

func (c *call) MPI_Mrecv(a *arguments) error {
	message := c.message(c.handleAt(a[3]))
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := message.Recv(data)
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	c.putHandle(a[3], c.messages.null)
	return c.err
}

func (c *call) MPI_Imrecv(a *arguments) error {
	message := c.message(c.handleAt(a[3]))
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := message.Irecv(data)
	c.putHandle(a[3], c.messages.null)
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_Buffer_attach(a *arguments) error {
	process := c.process()
	ptr := a[0]
	count := c.count(a[1])
	if c.err != nil {
		return c.err
	}
	return process.attach(ptr, count)
}

func (c *call) MPI_Buffer_detach(a *arguments) error {
	process := c.process()
	c.need(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := process.detach()
	if err != nil {
		return err
	}
	c.putAddress(a[0], r0)
	c.putCount(a[1], r1)
	return c.err
}

func (c *call) MPI_Buffer_flush(a *arguments) error {
	process := c.process()
	if c.err != nil {
		return c.err
	}
	return process.pool.Flush()
}

func (c *call) MPI_Buffer_iflush(a *arguments) error {
	process := c.process()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := process.pool.Iflush()
	c.putRequest(a[0], r0)
	return c.err
}

func (c *call) MPI_Comm_attach_buffer(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	ptr := a[1]
	count := c.count(a[2])
	if c.err != nil {
		return c.err
	}
	return comm.ownBuffer().attach(ptr, count)
}

func (c *call) MPI_Comm_detach_buffer(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := comm.ownBuffer().detach()
	if err != nil {
		return err
	}
	c.putAddress(a[1], r0)
	c.putCount(a[2], r1)
	return c.err
}

func (c *call) MPI_Comm_flush_buffer(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return comm.ownBuffer().pool.Flush()
}

func (c *call) MPI_Comm_iflush_buffer(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.ownBuffer().pool.Iflush()
	c.putRequest(a[1], r0)
	return c.err
}

func (c *call) MPI_Wait(a *arguments) error {
	intp := a[0]
	statuses := a[1]
	if c.err != nil {
		return c.err
	}
	return c.wait(intp, statuses)
}

func (c *call) MPI_Test(a *arguments) error {
	intp := a[0]
	statuses := a[2]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.test(intp, statuses)
	c.putBool(a[1], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Waitall(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[2]
	if c.err != nil {
		return c.err
	}
	return c.finishRest(batch, c.finishPlain(batch, statuses), statuses)
}

func (c *call) MPI_Testall(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.testAll(batch, statuses)
	c.putBool(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Waitany(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.waitAny(batch, statuses)
	c.putIndex(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Testany(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[4]
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := c.testAny(batch, statuses)
	c.putIndex(a[2], r0)
	c.putBool(a[3], r1)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Waitsome(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	intp := a[3]
	statuses := a[4]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.waitSome(batch, intp, statuses)
	c.putIndex(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Testsome(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	intp := a[3]
	statuses := a[4]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.testSome(batch, intp, statuses)
	c.putIndex(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Request_get_status(a *arguments) error {
	intArg := c.int(a[0])
	statuses := a[2]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.peek(handle(intArg), statuses)
	c.putBool(a[1], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Request_get_status_all(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.testAll(batch.kept(), statuses)
	c.putBool(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Request_get_status_any(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[4]
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := c.testAny(batch.kept(), statuses)
	c.putIndex(a[2], r0)
	c.putBool(a[3], r1)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Request_get_status_some(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	intp := a[3]
	statuses := a[4]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.testSome(batch.kept(), intp, statuses)
	c.putIndex(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Start(a *arguments) error {
	intp := a[0]
	if c.err != nil {
		return c.err
	}
	return c.startAll(1, intp)
}

func (c *call) MPI_Startall(a *arguments) error {
	n := c.int(a[0])
	intp := a[1]
	if c.err != nil {
		return c.err
	}
	return c.startAll(n, intp)
}

func (c *call) MPI_Cancel(a *arguments) error {
	intp := a[0]
	if c.err != nil {
		return c.err
	}
	return c.cancel(intp)
}

func (c *call) MPI_Request_free(a *arguments) error {
	request := c.request(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := c.freeRequest(request)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.requests.null)
	return c.err
}

func (c *call) MPI_Grequest_start(a *arguments) error {
	query := a[0]
	free := a[1]
	cancel := a[2]
	extra := a[3]
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := c.startGeneralized(query, free, cancel, extra)
	if err != nil {
		return err
	}
	c.putHandle(a[4], r0)
	return c.err
}

func (c *call) MPI_Grequest_complete(a *arguments) error {
	request := c.request(a[0])
	if c.err != nil {
		return c.err
	}
	return c.completeGeneralized(request)
}

func (c *call) MPI_Test_cancelled(a *arguments) error {
	status := c.status(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := status.canceled()
	c.putBool(a[1], r0)
	return c.err
}

func (c *call) MPI_Get_count(a *arguments) error {
	status := c.status(a[0])
	dtype := c.dtype(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := orUndefined(mpi.Status{Bytes: status.bytes()}.Count(dtype.Type))
	c.putCount(a[2], r0)
	return c.err
}

func (c *call) MPI_Get_elements(a *arguments) error {
	status := c.status(a[0])
	dtype := c.dtype(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := elements(status, dtype)
	c.putCount(a[2], r0)
	return c.err
}

func (c *call) MPI_Get_elements_x(a *arguments) error {
	status := c.status(a[0])
	dtype := c.dtype(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := elements(status, dtype)
	c.putAint(a[2], r0)
	return c.err
}

func (c *call) MPI_Status_set_elements(a *arguments) error {
	status := c.status(a[0])
	dtype := c.dtype(a[1])
	count := c.count(a[2])
	if c.err != nil {
		return c.err
	}
	return setElements(status, dtype, count)
}

func (c *call) MPI_Status_set_elements_x(a *arguments) error {
	status := c.status(a[0])
	dtype := c.dtype(a[1])
	aint := c.aint(a[2])
	if c.err != nil {
		return c.err
	}
	return setElements(status, dtype, aint)
}

func (c *call) MPI_Status_set_cancelled(a *arguments) error {
	status := c.status(a[0])
	boolArg := c.bool(a[1])
	if c.err != nil {
		return c.err
	}
	status.set(status.bytes(), boolArg)
	return c.err
}

func (c *call) MPI_Status_get_source(a *arguments) error {
	status := c.status(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := int(status.source)
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Status_get_tag(a *arguments) error {
	status := c.status(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := int(status.tag)
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Status_get_error(a *arguments) error {
	status := c.status(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := int(status.code)
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Status_set_source(a *arguments) error {
	status := c.status(a[0])
	intArg := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	status.source = int32(intArg)
	return c.err
}

func (c *call) MPI_Status_set_tag(a *arguments) error {
	status := c.status(a[0])
	intArg := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	status.tag = int32(intArg)
	return c.err
}

func (c *call) MPI_Status_set_error(a *arguments) error {
	status := c.status(a[0])
	intArg := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	status.code = int32(intArg)
	return c.err
}

func (c *call) MPI_Psend_init(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	p := c.partitions(a[0], a[1], a[2], a[3])
	rank := c.rank(a[4])
	tag := c.tag(a[5])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.PsendInit(p.buffer, p.n, rank, tag, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Precv_init(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	p := c.partitions(a[0], a[1], a[2], a[3])
	rank := c.rank(a[4])
	tag := c.tag(a[5])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.PrecvInit(p.buffer, p.n, rank, tag, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Pready(a *arguments) error {
	intArg := c.int(a[0])
	request := c.request(a[1])
	if c.err != nil {
		return c.err
	}
	return c.partitioned(request).Pready(intArg)
}

func (c *call) MPI_Pready_range(a *arguments) error {
	first := c.int(a[0])
	last := c.int(a[1])
	request := c.request(a[2])
	if c.err != nil {
		return c.err
	}
	return c.partitioned(request).PreadyRange(first, last)
}

func (c *call) MPI_Pready_list(a *arguments) error {
	n := c.int(a[0])
	ints := c.ints(a[1], n)
	request := c.request(a[2])
	if c.err != nil {
		return c.err
	}
	return c.partitioned(request).Pready(ints...)
}

func (c *call) MPI_Parrived(a *arguments) error {
	h := c.int(a[0])
	intArg := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.arrived(handle(h), intArg)
	c.putBool(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Type_contiguous(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_CONTIGUOUS)
	count := c.count(a[0])
	dtype := c.dtype(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Contiguous(count, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[2], r0)
	return c.err
}

func (c *call) MPI_Type_vector(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_VECTOR)
	n := c.count(a[0])
	length := c.count(a[1])
	stride := c.count(a[2])
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Vector(n, length, stride, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_create_hvector(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_HVECTOR)
	n := c.count(a[0])
	length := c.count(a[1])
	span := c.span(a[2])
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.HVector(n, length, span, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_hvector(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_HVECTOR)
	n := c.int(a[0])
	length := c.int(a[1])
	aint := c.aint(a[2])
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.HVector(n, length, aint, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_indexed(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_INDEXED)
	n := c.count(a[0])
	counts := c.counts(a[1], n)
	displs := c.counts(a[2], n)
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Indexed(counts, displs, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_create_hindexed(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_HINDEXED)
	n := c.count(a[0])
	counts := c.counts(a[1], n)
	spans := c.spans(a[2], n)
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.HIndexed(counts, spans, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_hindexed(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_HINDEXED)
	n := c.int(a[0])
	ints := c.ints(a[1], n)
	aints := c.aints(a[2], n)
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.HIndexed(ints, aints, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_create_indexed_block(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_INDEXED_BLOCK)
	n := c.count(a[0])
	length := c.count(a[1])
	counts := c.counts(a[2], n)
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.IndexedBlock(length, counts, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_create_hindexed_block(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_HINDEXED_BLOCK)
	n := c.count(a[0])
	length := c.count(a[1])
	spans := c.spans(a[2], n)
	dtype := c.dtype(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.HIndexedBlock(length, spans, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_create_struct(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_STRUCT)
	n := c.count(a[0])
	counts := c.counts(a[1], n)
	spans := c.spans(a[2], n)
	dtypes := c.dtypes(a[3], n)
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Struct(counts, spans, dtypes)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_struct(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_STRUCT)
	n := c.int(a[0])
	ints := c.ints(a[1], n)
	aints := c.aints(a[2], n)
	dtypes := c.dtypes(a[3], n)
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Struct(ints, aints, dtypes)
	if err != nil {
		return err
	}
	c.putDtype(a[4], r0)
	return c.err
}

func (c *call) MPI_Type_create_subarray(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_SUBARRAY)
	n := c.int(a[0])
	sizes := c.counts(a[1], n)
	subsizes := c.counts(a[2], n)
	starts := c.counts(a[3], n)
	order := c.order(a[4])
	dtype := c.dtype(a[5])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Subarray(sizes, subsizes, starts, order, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[6], r0)
	return c.err
}

func (c *call) MPI_Type_create_darray(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_DARRAY)
	size := c.int(a[0])
	rank := c.int(a[1])
	n := c.int(a[2])
	counts := c.counts(a[3], n)
	distribs := c.distribs(a[4], n)
	dargs := c.dargs(a[5], n)
	grid := c.ints(a[6], n)
	order := c.order(a[7])
	dtype := c.dtype(a[8])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Darray(size, rank, counts, distribs, dargs, grid, order, dtype.Type)
	if err != nil {
		return err
	}
	c.putDtype(a[9], r0)
	return c.err
}

func (c *call) MPI_Type_create_resized(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_RESIZED)
	dtype := c.dtype(a[0])
	lb := c.span(a[1])
	extent := c.span(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := datatype.Resized(dtype.Type, lb, extent)
	if err != nil {
		return err
	}
	c.putDtype(a[3], r0)
	return c.err
}

func (c *call) MPI_Type_dup(a *arguments) error {
	c.made = c.newContents(MPI_COMBINER_DUP)
	dtype := c.dtype(a[0])
	intp := a[1]
	if c.err != nil {
		return c.err
	}
	return c.dupType(dtype, intp)
}

func (c *call) MPI_Type_commit(a *arguments) error {
	intp := a[0]
	if c.err != nil {
		return c.err
	}
	return c.commit(intp)
}

func (c *call) MPI_Type_free(a *arguments) error {
	dtype := c.dtype(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := c.freeType(dtype)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.types.null)
	return c.err
}

func (c *call) MPI_Type_size(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := dtype.Size()
	c.putCount(a[1], r0)
	return c.err
}

func (c *call) MPI_Type_size_x(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := dtype.Size()
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_Type_get_extent(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1 := dtype.Extent()
	c.putSpan(a[1], r0)
	c.putSpan(a[2], r1)
	return c.err
}

func (c *call) MPI_Type_get_extent_x(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1 := dtype.Extent()
	c.putAint(a[1], r0)
	c.putAint(a[2], r1)
	return c.err
}

func (c *call) MPI_Type_get_true_extent(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1 := dtype.TrueExtent()
	c.putSpan(a[1], r0)
	c.putSpan(a[2], r1)
	return c.err
}

func (c *call) MPI_Type_get_true_extent_x(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1 := dtype.TrueExtent()
	c.putAint(a[1], r0)
	c.putAint(a[2], r1)
	return c.err
}

func (c *call) MPI_Type_extent(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := dtype.upper() - dtype.lower()
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_Type_lb(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := dtype.lower()
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_Type_ub(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := dtype.upper()
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_Type_get_envelope(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	c.need(a[2])
	c.need(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, r3, err := dtype.smallEnvelope()
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	c.putInt(a[2], r1)
	c.putInt(a[3], r2)
	c.putInt(a[4], r3)
	return c.err
}

func (c *call) MPI_Type_get_envelope_c(a *arguments) error {
	dtype := c.dtype(a[0])
	c.need(a[1])
	c.need(a[2])
	c.need(a[3])
	c.need(a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, r3, r4 := dtype.envelope()
	c.putAint(a[1], r0)
	c.putAint(a[2], r1)
	c.putAint(a[3], r2)
	c.putAint(a[4], r3)
	c.putInt(a[5], r4)
	return c.err
}

func (c *call) MPI_Type_get_contents(a *arguments) error {
	dtype := c.dtype(a[0])
	ni := c.int(a[1])
	na := c.int(a[2])
	nt := c.int(a[3])
	intp := a[4]
	aintp := a[5]
	types := a[6]
	if c.err != nil {
		return c.err
	}
	return dtype.putContents([4]int{ni, na, 0, nt}, intp, aintp, 0, types)
}

func (c *call) MPI_Type_get_contents_c(a *arguments) error {
	dtype := c.dtype(a[0])
	ni := c.aint(a[1])
	na := c.aint(a[2])
	nc := c.aint(a[3])
	nt := c.aint(a[4])
	intp := a[5]
	aintp := a[6]
	counts := a[7]
	types := a[8]
	if c.err != nil {
		return c.err
	}
	return dtype.putContents([4]int{ni, na, nc, nt}, intp, aintp, counts, types)
}

func (c *call) MPI_Type_match_size(a *arguments) error {
	class := c.int(a[0])
	size := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := matchSize(class, size)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Type_create_f90_integer(a *arguments) error {
	r := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.fortranInteger(r)
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Type_create_f90_real(a *arguments) error {
	p := c.int(a[0])
	r := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.fortranFloat(MPI_COMBINER_F90_REAL, p, r)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Type_create_f90_complex(a *arguments) error {
	p := c.int(a[0])
	r := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.fortranFloat(MPI_COMBINER_F90_COMPLEX, p, r)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Type_get_value_index(a *arguments) error {
	value := c.dtype(a[0])
	index := c.dtype(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := pairType(value, index)
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Type_set_name(a *arguments) error {
	dtype := c.dtype(a[0])
	stringArg := c.string(a[1])
	if c.err != nil {
		return c.err
	}
	dtype.name = stringArg
	return c.err
}

func (c *call) MPI_Type_get_name(a *arguments) error {
	h := c.int(a[0])
	chars := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := putName(&c.types, h, "MPI_DATATYPE_NULL", (*typeObject).Name, chars)
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Pack(a *arguments) error {
	_ = c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	packing := c.packing(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return packing.pack(data)
}

func (c *call) MPI_Unpack(a *arguments) error {
	_ = c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	packing := c.packing(a[0], a[1], a[2])
	data := c.data(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return packing.unpack(data)
}

func (c *call) MPI_Pack_size(a *arguments) error {
	_ = c.comm(a[2])
	if c.err != nil {
		return c.err
	}
	count := c.count(a[0])
	dtype := c.dtype(a[1])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := mpi.PackSize(count, dtype.Type)
	if err != nil {
		return err
	}
	c.putCount(a[3], r0)
	return c.err
}

func (c *call) MPI_Pack_external(a *arguments) error {
	form := c.string(a[0])
	ptr := a[1]
	count := c.count(a[2])
	dtype := c.dtype(a[3])
	to := c.packingFar(a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return to.packExternal(form, ptr, count, dtype)
}

func (c *call) MPI_Unpack_external(a *arguments) error {
	form := c.string(a[0])
	from := c.packingFar(a[1], a[2], a[3])
	ptr := a[4]
	count := c.count(a[5])
	dtype := c.dtype(a[6])
	if c.err != nil {
		return c.err
	}
	return from.unpackExternal(form, ptr, count, dtype)
}

func (c *call) MPI_Pack_external_size(a *arguments) error {
	form := c.string(a[0])
	count := c.count(a[1])
	dtype := c.dtype(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := dtype.externalSize(form, count)
	if err != nil {
		return err
	}
	c.putAint(a[3], r0)
	return c.err
}

func (c *call) MPI_Barrier(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return comm.Barrier()
}

func (c *call) MPI_Ibarrier(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ibarrier()
	c.putRequest(a[1], r0)
	return c.err
}

func (c *call) MPI_Barrier_init(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.BarrierInit(info)
	if err != nil {
		return err
	}
	c.putPersistent(a[2], r0)
	return c.err
}

func (c *call) MPI_Bcast(a *arguments) error {
	comm := c.comm(a[4])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[3])
	data := c.data(a[0], a[1], a[2])
	if c.err != nil {
		return c.err
	}
	return comm.Bcast(data, root)
}

func (c *call) MPI_Ibcast(a *arguments) error {
	comm := c.comm(a[4])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[3])
	data := c.data(a[0], a[1], a[2])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ibcast(data, root)
	c.putRequest(a[5], r0)
	return c.err
}

func (c *call) MPI_Bcast_init(a *arguments) error {
	comm := c.comm(a[4])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[3])
	data := c.data(a[0], a[1], a[2])
	info := c.info(a[5])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.BcastInit(data, root, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[6], r0)
	return c.err
}

func (c *call) MPI_Gather(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[6])
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return comm.Gather(data, incoming, root)
}

func (c *call) MPI_Igather(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[6])
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Igather(data, incoming, root)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Gather_init(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[6])
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	info := c.info(a[8])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.GatherInit(data, incoming, root, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[9], r0)
	return c.err
}

func (c *call) MPI_Gatherv(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[7])
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return comm.Gatherv(data, r.buffer, r.counts, r.displs, root)
}

func (c *call) MPI_Igatherv(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[7])
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Igatherv(data, r.buffer, r.counts, r.displs, root)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Gatherv_init(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[7])
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	info := c.info(a[9])
	c.need(a[10])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.GathervInit(data, r.buffer, r.counts, r.displs, root, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[10], r0)
	return c.err
}

func (c *call) MPI_Scatter(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[6])
	outgoing := c.outgoing(a[0], a[1], a[2])
	data := c.data(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return comm.Scatter(outgoing, data, root)
}

func (c *call) MPI_Iscatter(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[6])
	outgoing := c.outgoing(a[0], a[1], a[2])
	data := c.data(a[3], a[4], a[5])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iscatter(outgoing, data, root)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Scatter_init(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[6])
	outgoing := c.outgoing(a[0], a[1], a[2])
	data := c.data(a[3], a[4], a[5])
	info := c.info(a[8])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ScatterInit(outgoing, data, root, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[9], r0)
	return c.err
}

func (c *call) MPI_Scatterv(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[7])
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	data := c.data(a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return comm.Scatterv(s.buffer, s.counts, s.displs, data, root)
}

func (c *call) MPI_Iscatterv(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[7])
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	data := c.data(a[4], a[5], a[6])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iscatterv(s.buffer, s.counts, s.displs, data, root)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Scatterv_init(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[7])
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	data := c.data(a[4], a[5], a[6])
	info := c.info(a[9])
	c.need(a[10])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ScattervInit(s.buffer, s.counts, s.displs, data, root, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[10], r0)
	return c.err
}

func (c *call) MPI_Allgather(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return comm.Allgather(data, incoming)
}

func (c *call) MPI_Iallgather(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iallgather(data, incoming)
	c.putRequest(a[7], r0)
	return c.err
}

func (c *call) MPI_Allgather_init(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.AllgatherInit(data, incoming, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Allgatherv(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return comm.Allgatherv(data, r.buffer, r.counts, r.displs)
}

func (c *call) MPI_Iallgatherv(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iallgatherv(data, r.buffer, r.counts, r.displs)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Allgatherv_init(a *arguments) error {
	comm := c.comm(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	info := c.info(a[8])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.AllgathervInit(data, r.buffer, r.counts, r.displs, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[9], r0)
	return c.err
}

func (c *call) MPI_Alltoall(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	outgoing := c.outgoing(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return comm.Alltoall(outgoing, incoming)
}

func (c *call) MPI_Ialltoall(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	outgoing := c.outgoing(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ialltoall(outgoing, incoming)
	c.putRequest(a[7], r0)
	return c.err
}

func (c *call) MPI_Alltoall_init(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	outgoing := c.outgoing(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.AlltoallInit(outgoing, incoming, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Alltoallv(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	r := c.incomingv(a[4], a[5], a[6], a[7])
	if c.err != nil {
		return c.err
	}
	return comm.Alltoallv(s.buffer, s.counts, s.displs, r.buffer, r.counts, r.displs)
}

func (c *call) MPI_Ialltoallv(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	r := c.incomingv(a[4], a[5], a[6], a[7])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ialltoallv(s.buffer, s.counts, s.displs, r.buffer, r.counts, r.displs)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Alltoallv_init(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	r := c.incomingv(a[4], a[5], a[6], a[7])
	info := c.info(a[9])
	c.need(a[10])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.AlltoallvInit(s.buffer, s.counts, s.displs, r.buffer, r.counts, r.displs, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[10], r0)
	return c.err
}

func (c *call) MPI_Alltoallw(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingw(a[0], a[1], a[2], a[3])
	r := c.incomingw(a[4], a[5], a[6], a[7])
	if c.err != nil {
		return c.err
	}
	return comm.Alltoallw(s.buffer, s.counts, s.displs, s.types, r.buffer, r.counts, r.displs, r.types)
}

func (c *call) MPI_Ialltoallw(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingw(a[0], a[1], a[2], a[3])
	r := c.incomingw(a[4], a[5], a[6], a[7])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ialltoallw(s.buffer, s.counts, s.displs, s.types, r.buffer, r.counts, r.displs, r.types)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Alltoallw_init(a *arguments) error {
	comm := c.comm(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingw(a[0], a[1], a[2], a[3])
	r := c.incomingw(a[4], a[5], a[6], a[7])
	info := c.info(a[9])
	c.need(a[10])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.AlltoallwInit(s.buffer, s.counts, s.displs, s.types, r.buffer, r.counts, r.displs, r.types, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[10], r0)
	return c.err
}

func (c *call) MPI_Reduce(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[5])
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Reduce(r.send, r.recv, r.op, root)
}

func (c *call) MPI_Ireduce(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[5])
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Ireduce(r.send, r.recv, r.op, root)
	c.putRequest(a[7], r0)
	return c.err
}

func (c *call) MPI_Reduce_init(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[5])
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ReduceInit(r.send, r.recv, r.op, root, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Allreduce(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Allreduce(r.send, r.recv, r.op)
}

func (c *call) MPI_Iallreduce(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iallreduce(r.send, r.recv, r.op)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Allreduce_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	info := c.info(a[6])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.AllreduceInit(r.send, r.recv, r.op, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[7], r0)
	return c.err
}

func (c *call) MPI_Scan(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Scan(r.send, r.recv, r.op)
}

func (c *call) MPI_Iscan(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iscan(r.send, r.recv, r.op)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Scan_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	info := c.info(a[6])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ScanInit(r.send, r.recv, r.op, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[7], r0)
	return c.err
}

func (c *call) MPI_Exscan(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Exscan(r.send, r.recv, r.op)
}

func (c *call) MPI_Iexscan(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Iexscan(r.send, r.recv, r.op)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Exscan_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	info := c.info(a[6])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ExscanInit(r.send, r.recv, r.op, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[7], r0)
	return c.err
}

func (c *call) MPI_Reduce_scatter_block(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.scattered(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.ReduceScatterBlock(r.send, r.recv, r.op)
}

func (c *call) MPI_Ireduce_scatter_block(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.scattered(a[0], a[1], a[2], a[3], a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IreduceScatterBlock(r.send, r.recv, r.op)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Reduce_scatter_block_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.scattered(a[0], a[1], a[2], a[3], a[4])
	info := c.info(a[6])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ReduceScatterBlockInit(r.send, r.recv, r.op, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[7], r0)
	return c.err
}

func (c *call) MPI_Reduce_scatter(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.scatteredv(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.ReduceScatter(r.send, r.recv, r.counts, r.op)
}

func (c *call) MPI_Ireduce_scatter(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.scatteredv(a[0], a[1], a[2], a[3], a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IreduceScatter(r.send, r.recv, r.counts, r.op)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPI_Reduce_scatter_init(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.scatteredv(a[0], a[1], a[2], a[3], a[4])
	info := c.info(a[6])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.ReduceScatterInit(r.send, r.recv, r.counts, r.op, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[7], r0)
	return c.err
}

func (c *call) MPI_Neighbor_allgather(a *arguments) error {
	comm := c.topology(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return comm.NeighborAllgather(data, incoming)
}

func (c *call) MPI_Ineighbor_allgather(a *arguments) error {
	comm := c.topology(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IneighborAllgather(data, incoming)
	c.putRequest(a[7], r0)
	return c.err
}

func (c *call) MPI_Neighbor_allgather_init(a *arguments) error {
	comm := c.topology(a[6])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.NeighborAllgatherInit(data, incoming, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Neighbor_allgatherv(a *arguments) error {
	comm := c.topology(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return comm.NeighborAllgatherv(data, r.buffer, r.counts, r.displs)
}

func (c *call) MPI_Ineighbor_allgatherv(a *arguments) error {
	comm := c.topology(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IneighborAllgatherv(data, r.buffer, r.counts, r.displs)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Neighbor_allgatherv_init(a *arguments) error {
	comm := c.topology(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	r := c.incomingv(a[3], a[4], a[5], a[6])
	info := c.info(a[8])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.NeighborAllgathervInit(data, r.buffer, r.counts, r.displs, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[9], r0)
	return c.err
}

func (c *call) MPI_Neighbor_alltoall(a *arguments) error {
	comm := c.topology(a[6])
	if c.err != nil {
		return c.err
	}
	outgoing := c.outgoing(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	if c.err != nil {
		return c.err
	}
	return comm.NeighborAlltoall(outgoing, incoming)
}

func (c *call) MPI_Ineighbor_alltoall(a *arguments) error {
	comm := c.topology(a[6])
	if c.err != nil {
		return c.err
	}
	outgoing := c.outgoing(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IneighborAlltoall(outgoing, incoming)
	c.putRequest(a[7], r0)
	return c.err
}

func (c *call) MPI_Neighbor_alltoall_init(a *arguments) error {
	comm := c.topology(a[6])
	if c.err != nil {
		return c.err
	}
	outgoing := c.outgoing(a[0], a[1], a[2])
	incoming := c.incoming(a[3], a[4], a[5])
	info := c.info(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.NeighborAlltoallInit(outgoing, incoming, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[8], r0)
	return c.err
}

func (c *call) MPI_Neighbor_alltoallv(a *arguments) error {
	comm := c.topology(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	r := c.incomingv(a[4], a[5], a[6], a[7])
	if c.err != nil {
		return c.err
	}
	return comm.NeighborAlltoallv(s.buffer, s.counts, s.displs, r.buffer, r.counts, r.displs)
}

func (c *call) MPI_Ineighbor_alltoallv(a *arguments) error {
	comm := c.topology(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	r := c.incomingv(a[4], a[5], a[6], a[7])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IneighborAlltoallv(s.buffer, s.counts, s.displs, r.buffer, r.counts, r.displs)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Neighbor_alltoallv_init(a *arguments) error {
	comm := c.topology(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingv(a[0], a[1], a[2], a[3])
	r := c.incomingv(a[4], a[5], a[6], a[7])
	info := c.info(a[9])
	c.need(a[10])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.NeighborAlltoallvInit(s.buffer, s.counts, s.displs, r.buffer, r.counts, r.displs, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[10], r0)
	return c.err
}

func (c *call) MPI_Neighbor_alltoallw(a *arguments) error {
	comm := c.topology(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingFar(a[0], a[1], a[2], a[3])
	r := c.incomingFar(a[4], a[5], a[6], a[7])
	if c.err != nil {
		return c.err
	}
	return comm.NeighborAlltoallw(s.buffer, s.counts, s.displs, s.types, r.buffer, r.counts, r.displs, r.types)
}

func (c *call) MPI_Ineighbor_alltoallw(a *arguments) error {
	comm := c.topology(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingFar(a[0], a[1], a[2], a[3])
	r := c.incomingFar(a[4], a[5], a[6], a[7])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IneighborAlltoallw(s.buffer, s.counts, s.displs, s.types, r.buffer, r.counts, r.displs, r.types)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Neighbor_alltoallw_init(a *arguments) error {
	comm := c.topology(a[8])
	if c.err != nil {
		return c.err
	}
	s := c.outgoingFar(a[0], a[1], a[2], a[3])
	r := c.incomingFar(a[4], a[5], a[6], a[7])
	info := c.info(a[9])
	c.need(a[10])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.NeighborAlltoallwInit(s.buffer, s.counts, s.displs, s.types, r.buffer, r.counts, r.displs, r.types, info)
	if err != nil {
		return err
	}
	c.putPersistent(a[10], r0)
	return c.err
}

func (c *call) MPI_Reduce_local(a *arguments) error {
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return mpi.ReduceLocal(r.send, r.recv, r.op)
}

func (c *call) MPI_Op_create(a *arguments) error {
	ptr := a[0]
	boolArg := c.bool(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newOp(callback{fn: ptr}, 0, boolArg)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Op_create_c(a *arguments) error {
	ptr := a[0]
	boolArg := c.bool(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newOp(callback{fn: ptr}, 0, boolArg)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPIX_Op_create_x(a *arguments) error {
	ptr := a[0]
	destroy := a[1]
	boolArg := c.bool(a[2])
	state := a[3]
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newOp(callback{ptr, state, withState}, destroy, boolArg)
	if err != nil {
		return err
	}
	c.putHandle(a[4], r0)
	return c.err
}

func (c *call) MPI_Op_commutative(a *arguments) error {
	op := c.op(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := op.commutative
	c.putBool(a[1], r0)
	return c.err
}

func (c *call) MPI_Op_free(a *arguments) error {
	op := c.op(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := c.freeOp(op)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.ops.null)
	return c.err
}

func (c *call) MPI_Group_size(a *arguments) error {
	group := c.group(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := group.Size()
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Group_rank(a *arguments) error {
	group := c.group(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := group.Rank()
	c.putRank(a[1], r0)
	return c.err
}

func (c *call) MPI_Group_compare(a *arguments) error {
	group := c.group(a[0])
	other := c.group(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := comparisons[group.Compare(other.Group)]
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Group_union(a *arguments) error {
	group := c.group(a[0])
	other := c.group(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := group.Union(other.Group)
	c.putGroup(a[2], r0)
	return c.err
}

func (c *call) MPI_Group_intersection(a *arguments) error {
	group := c.group(a[0])
	other := c.group(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := group.Intersection(other.Group)
	c.putGroup(a[2], r0)
	return c.err
}

func (c *call) MPI_Group_difference(a *arguments) error {
	group := c.group(a[0])
	other := c.group(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := group.Difference(other.Group)
	c.putGroup(a[2], r0)
	return c.err
}

func (c *call) MPI_Group_incl(a *arguments) error {
	group := c.group(a[0])
	n := c.int(a[1])
	ints := c.ints(a[2], n)
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := group.Incl(ints...)
	if err != nil {
		return err
	}
	c.putGroup(a[3], r0)
	return c.err
}

func (c *call) MPI_Group_excl(a *arguments) error {
	group := c.group(a[0])
	n := c.int(a[1])
	ints := c.ints(a[2], n)
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := group.Excl(ints...)
	if err != nil {
		return err
	}
	c.putGroup(a[3], r0)
	return c.err
}

func (c *call) MPI_Group_range_incl(a *arguments) error {
	group := c.group(a[0])
	n := c.int(a[1])
	ranges := c.ranges(a[2], n)
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := group.RangeIncl(ranges...)
	if err != nil {
		return err
	}
	c.putGroup(a[3], r0)
	return c.err
}

func (c *call) MPI_Group_range_excl(a *arguments) error {
	group := c.group(a[0])
	n := c.int(a[1])
	ranges := c.ranges(a[2], n)
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := group.RangeExcl(ranges...)
	if err != nil {
		return err
	}
	c.putGroup(a[3], r0)
	return c.err
}

func (c *call) MPI_Group_translate_ranks(a *arguments) error {
	group := c.group(a[0])
	n := c.int(a[1])
	ranks := c.ranks(a[2], n)
	other := c.group(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := group.TranslateRanks(ranks, other.Group)
	if err != nil {
		return err
	}
	c.putRanks(a[4], n, r0)
	return c.err
}

func (c *call) MPI_Group_free(a *arguments) error {
	group := c.group(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := c.freeGroup(group)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.groups.null)
	return c.err
}

func (c *call) MPI_Comm_rank(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Rank()
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_size(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Size()
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_group(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Group()
	c.putGroup(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_compare(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	other := c.comm(a[1])
	if c.err != nil {
		return c.err
	}
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := comparisons[comm.Compare(other.Comm)]
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Comm_dup(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Dup()
	if err != nil {
		return err
	}
	c.putDuplicate(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_dup_with_info(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.DupWithInfo(info)
	if err != nil {
		return err
	}
	c.putDuplicate(a[2], r0)
	return c.err
}

func (c *call) MPI_Comm_idup(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1 := comm.Idup()
	c.putDuplicate(a[1], r0)
	c.putRequest(a[2], r1)
	return c.err
}

func (c *call) MPI_Comm_idup_with_info(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[1])
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1 := comm.IdupWithInfo(info)
	c.putDuplicate(a[2], r0)
	c.putRequest(a[3], r1)
	return c.err
}

func (c *call) MPI_Comm_create(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	group := c.group(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Create(group.Group)
	if err != nil {
		return err
	}
	c.putComm(a[2], r0)
	return c.err
}

func (c *call) MPI_Comm_create_group(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	group := c.group(a[1])
	tag := c.tag(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.CreateGroup(group.Group, tag)
	if err != nil {
		return err
	}
	c.putComm(a[3], r0)
	return c.err
}

func (c *call) MPI_Comm_create_from_group(a *arguments) error {
	group := c.group(a[0])
	tag := c.string(a[1])
	info := c.info(a[2])
	handler := c.handler(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := c.commFromGroup(group, tag, info, handler)
	if err != nil {
		return err
	}
	c.putComm(a[4], r0)
	return c.err
}

func (c *call) MPI_Comm_split(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	color := c.color(a[1])
	key := c.int(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Split(color, key)
	if err != nil {
		return err
	}
	c.putComm(a[3], r0)
	return c.err
}

func (c *call) MPI_Comm_split_type(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	splitKind := c.splitKind(a[1])
	key := c.int(a[2])
	info := c.info(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.SplitType(splitKind, key, info)
	if err != nil {
		return err
	}
	c.putComm(a[4], r0)
	return c.err
}

func (c *call) MPI_Comm_free(a *arguments) error {
	comm := c.comm(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	err := c.freeComm(comm)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.comms.null)
	return c.err
}

func (c *call) MPI_Comm_test_inter(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.IsInter()
	c.putBool(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_remote_size(a *arguments) error {
	comm := c.intercomm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.RemoteSize()
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_remote_group(a *arguments) error {
	comm := c.intercomm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.RemoteGroup()
	c.putGroup(a[1], r0)
	return c.err
}

func (c *call) MPI_Intercomm_create(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	leader := c.int(a[1])
	peer := c.peer(a[2])
	remote := c.int(a[3])
	tag := c.tag(a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.IntercommCreate(leader, peer, remote, tag)
	if err != nil {
		return err
	}
	c.putComm(a[5], r0)
	return c.err
}

func (c *call) MPI_Intercomm_create_from_groups(a *arguments) error {
	local := c.group(a[0])
	leader := c.int(a[1])
	remote := c.int(a[2])
	other := c.int(a[3])
	tag := c.string(a[4])
	info := c.info(a[5])
	handler := c.handler(a[6])
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := c.intercommFromGroups(local, leader, handle(remote), other, tag, info, handler)
	if err != nil {
		return err
	}
	c.putComm(a[7], r0)
	return c.err
}

func (c *call) MPI_Intercomm_merge(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	boolArg := c.bool(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Merge(boolArg)
	if err != nil {
		return err
	}
	c.putComm(a[2], r0)
	return c.err
}

func (c *call) MPI_Comm_set_name(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	stringArg := c.string(a[1])
	if c.err != nil {
		return c.err
	}
	return comm.SetName(stringArg)
}

func (c *call) MPI_Comm_get_name(a *arguments) error {
	h := c.int(a[0])
	chars := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := putName(&c.comms, h, "MPI_COMM_NULL", (*commObject).Name, chars)
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Comm_set_info(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[1])
	if c.err != nil {
		return c.err
	}
	return comm.SetInfo(info)
}

func (c *call) MPI_Comm_get_info(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Info()
	if err != nil {
		return err
	}
	c.putInfo(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_spawn(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[4])
	p := c.program(a[0], a[1], a[2], a[3])
	codes := a[7]
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := c.spawn(comm, root, p, codes)
	if err != nil {
		return err
	}
	c.putComm(a[6], r0)
	return c.err
}

func (c *call) MPI_Comm_spawn_multiple(a *arguments) error {
	comm := c.comm(a[6])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[5])
	p := c.programs(a[0], a[1], a[2], a[3], a[4])
	codes := a[8]
	c.need(a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := c.spawn(comm, root, p, codes)
	if err != nil {
		return err
	}
	c.putComm(a[7], r0)
	return c.err
}

func (c *call) MPI_Comm_get_parent(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0, err := c.parentHandle()
	if err != nil {
		return err
	}
	c.putHandle(a[0], r0)
	return c.err
}

func (c *call) MPI_Open_port(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	info := c.info(a[0])
	to := c.portName(a[1])
	if c.err != nil {
		return c.err
	}
	return to.put(job.OpenPort(info))
}

func (c *call) MPI_Close_port(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	stringArg := c.string(a[0])
	if c.err != nil {
		return c.err
	}
	return job.ClosePort(stringArg)
}

func (c *call) MPI_Comm_accept(a *arguments) error {
	comm := c.comm(a[3])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[2])
	port := c.port(a[0], a[1])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := port.meet(comm.Accept, root)
	if err != nil {
		return err
	}
	c.putComm(a[4], r0)
	return c.err
}

func (c *call) MPI_Comm_connect(a *arguments) error {
	comm := c.comm(a[3])
	if c.err != nil {
		return c.err
	}
	root := c.root(a[2])
	port := c.port(a[0], a[1])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := port.meet(comm.Connect, root)
	if err != nil {
		return err
	}
	c.putComm(a[4], r0)
	return c.err
}

func (c *call) MPI_Comm_join(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	fd := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.join(job, fd)
	if err != nil {
		return err
	}
	c.putComm(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_disconnect(a *arguments) error {
	comm := c.comm(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	err := c.disconnect(comm)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.comms.null)
	return c.err
}

func (c *call) MPI_Publish_name(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	service := c.string(a[0])
	_ = c.info(a[1])
	name := c.string(a[2])
	if c.err != nil {
		return c.err
	}
	return job.PublishName(service, name)
}

func (c *call) MPI_Unpublish_name(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	service := c.string(a[0])
	_ = c.info(a[1])
	_ = c.string(a[2])
	if c.err != nil {
		return c.err
	}
	return job.UnpublishName(service)
}

func (c *call) MPI_Lookup_name(a *arguments) error {
	job := c.job()
	if c.err != nil {
		return c.err
	}
	service := c.string(a[0])
	_ = c.info(a[1])
	to := c.portName(a[2])
	if c.err != nil {
		return c.err
	}
	return to.put(job.LookupName(service))
}

func (c *call) MPIX_Comm_revoke(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return comm.Revoke()
}

func (c *call) MPIX_Comm_shrink(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Shrink()
	if err != nil {
		return err
	}
	c.putComm(a[1], r0)
	return c.err
}

func (c *call) MPIX_Comm_agree(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	intp := a[1]
	if c.err != nil {
		return c.err
	}
	return agree(comm, intp)
}

func (c *call) MPIX_Comm_get_failed(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.failed(false)
	if err != nil {
		return err
	}
	c.putGroup(a[1], r0)
	return c.err
}

func (c *call) MPIX_Comm_failure_ack(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return errorOf(comm.AckFailed())
}

func (c *call) MPIX_Comm_failure_get_acked(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.failed(true)
	if err != nil {
		return err
	}
	c.putGroup(a[1], r0)
	return c.err
}

func (c *call) MPIX_Comm_ack_failed(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	n := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.acknowledge(n)
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPIX_Comm_is_revoked(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := raw.Revoked(comm.Comm)
	c.putBool(a[1], r0)
	return c.err
}

func (c *call) MPIX_Comm_iagree(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	intp := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := iagree(comm, intp)
	if err != nil {
		return err
	}
	c.putRequest(a[2], r0)
	return c.err
}

func (c *call) MPIX_Comm_ishrink(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1 := c.ishrink(comm)
	c.putHandle(a[1], r0)
	c.putRequest(a[2], r1)
	return c.err
}

func (c *call) MPI_Topo_test(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := topologies[comm.Topology()]
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Dims_create(a *arguments) error {
	size := c.int(a[0])
	n := c.int(a[1])
	intp := a[2]
	if c.err != nil {
		return c.err
	}
	return c.dimsCreate(size, n, intp)
}

func (c *call) MPI_Cart_create(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	n := c.int(a[1])
	ints := c.ints(a[2], n)
	bools := c.bools(a[3], n)
	boolArg := c.bool(a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.CartCreate(ints, bools, boolArg)
	if err != nil {
		return err
	}
	c.putComm(a[5], r0)
	return c.err
}

func (c *call) MPI_Cart_map(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	n := c.int(a[1])
	ints := c.ints(a[2], n)
	bools := c.bools(a[3], n)
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.CartMap(ints, bools)
	if err != nil {
		return err
	}
	c.putRank(a[4], r0)
	return c.err
}

func (c *call) MPI_Cartdim_get(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.dimensions()
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Cart_get(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	n := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, err := comm.CartGet()
	if err != nil {
		return err
	}
	c.putInts(a[2], n, r0)
	c.putBools(a[3], n, r1)
	c.putInts(a[4], n, r2)
	return c.err
}

func (c *call) MPI_Cart_rank(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	coords := c.coords(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.CartRank(coords)
	if err != nil {
		return err
	}
	c.putRank(a[2], r0)
	return c.err
}

func (c *call) MPI_Cart_coords(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[1])
	n := c.int(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.CartCoords(rank)
	if err != nil {
		return err
	}
	c.putInts(a[3], n, r0)
	return c.err
}

func (c *call) MPI_Cart_shift(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	dim := c.int(a[1])
	disp := c.int(a[2])
	c.need(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := comm.CartShift(dim, disp)
	if err != nil {
		return err
	}
	c.putRank(a[3], r0)
	c.putRank(a[4], r1)
	return c.err
}

func (c *call) MPI_Cart_sub(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	remain := c.remain(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.CartSub(remain)
	if err != nil {
		return err
	}
	c.putComm(a[2], r0)
	return c.err
}

func (c *call) MPI_Graph_create(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	graph := c.graph(a[1], a[2], a[3])
	boolArg := c.bool(a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.GraphCreate(graph, boolArg)
	if err != nil {
		return err
	}
	c.putComm(a[5], r0)
	return c.err
}

func (c *call) MPI_Graph_map(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	graph := c.graph(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.GraphMap(graph)
	if err != nil {
		return err
	}
	c.putRank(a[4], r0)
	return c.err
}

func (c *call) MPI_Graphdims_get(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := lengths(flatten(comm.GraphGet()))
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	c.putInt(a[2], r1)
	return c.err
}

func (c *call) MPI_Graph_get(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	nodes := c.int(a[1])
	edges := c.int(a[2])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := flatten(comm.GraphGet())
	if err != nil {
		return err
	}
	c.putInts(a[3], nodes, r0)
	c.putInts(a[4], edges, r1)
	return c.err
}

func (c *call) MPI_Graph_neighbors_count(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := length(comm.GraphNeighbors(rank))
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Graph_neighbors(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[1])
	n := c.int(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.GraphNeighbors(rank)
	if err != nil {
		return err
	}
	c.putInts(a[3], n, r0)
	return c.err
}

func (c *call) MPI_Dist_graph_create(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	e := c.edges(a[1], a[2], a[3], a[4], a[5])
	info := c.info(a[6])
	boolArg := c.bool(a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.DistGraphCreate(e.sources, e.destinations, e.weights, info, boolArg)
	if err != nil {
		return err
	}
	c.putComm(a[8], r0)
	return c.err
}

func (c *call) MPI_Dist_graph_create_adjacent(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	adjacency := c.adjacency(a[1], a[2], a[3], a[4], a[5], a[6])
	info := c.info(a[7])
	boolArg := c.bool(a[8])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.DistGraphCreateAdjacent(adjacency, info, boolArg)
	if err != nil {
		return err
	}
	c.putComm(a[9], r0)
	return c.err
}

func (c *call) MPI_Dist_graph_neighbors_count(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, err := degrees(comm.DistGraphNeighbors())
	c.putBool(a[3], r2)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	c.putInt(a[2], r1)
	return c.err
}

func (c *call) MPI_Dist_graph_neighbors(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	in := c.int(a[1])
	out := c.int(a[4])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, r3, err := lists(comm.DistGraphNeighbors())
	if err != nil {
		return err
	}
	c.putRanks(a[2], in, r0)
	c.putWeights(a[3], in, r1)
	c.putRanks(a[5], out, r2)
	c.putWeights(a[6], out, r3)
	return c.err
}

func (c *call) MPI_Win_create(a *arguments) error {
	comm := c.comm(a[4])
	if c.err != nil {
		return c.err
	}
	ptr := a[0]
	size := c.aint(a[1])
	unit := c.unit(a[2])
	info := c.info(a[3])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newWin(comm, mpi.FlavorCreate, ptr, size, unit, info)
	if err != nil {
		return err
	}
	c.putWin(a[5], r0)
	return c.err
}

func (c *call) MPI_Win_create_dynamic(a *arguments) error {
	comm := c.comm(a[1])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[0])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newWin(comm, mpi.FlavorDynamic, 0, 0, 1, info)
	if err != nil {
		return err
	}
	c.putWin(a[2], r0)
	return c.err
}

func (c *call) MPI_Win_allocate(a *arguments) error {
	comm := c.comm(a[3])
	if c.err != nil {
		return c.err
	}
	size := c.aint(a[0])
	unit := c.unit(a[1])
	info := c.info(a[2])
	c.need(a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := c.allocateWin(comm, mpi.FlavorAllocate, size, unit, info)
	if err != nil {
		return err
	}
	c.putAddress(a[4], r0)
	c.putWin(a[5], r1)
	return c.err
}

func (c *call) MPI_Win_allocate_shared(a *arguments) error {
	comm := c.comm(a[3])
	if c.err != nil {
		return c.err
	}
	size := c.aint(a[0])
	unit := c.unit(a[1])
	info := c.info(a[2])
	c.need(a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := c.allocateWin(comm, mpi.FlavorShared, size, unit, info)
	if err != nil {
		return err
	}
	c.putAddress(a[4], r0)
	c.putWin(a[5], r1)
	return c.err
}

func (c *call) MPI_Win_shared_query(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[1])
	c.need(a[2])
	c.need(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, err := win.query(rank)
	if err != nil {
		return err
	}
	c.putAint(a[2], r0)
	c.putUnit(a[3], r1)
	c.putAddress(a[4], r2)
	return c.err
}

func (c *call) MPI_Win_attach(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	ptr := a[1]
	size := c.aint(a[2])
	if c.err != nil {
		return c.err
	}
	return win.attach(ptr, size)
}

func (c *call) MPI_Win_detach(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	ptr := a[1]
	if c.err != nil {
		return c.err
	}
	return win.Detach(bytesAt(ptr, 1))
}

func (c *call) MPI_Win_free(a *arguments) error {
	win := c.win(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	err := c.freeWin(win)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.wins.null)
	return c.err
}

func (c *call) MPI_Win_get_group(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := win.Group()
	c.putGroup(a[1], r0)
	return c.err
}

func (c *call) MPI_Win_set_name(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	stringArg := c.string(a[1])
	if c.err != nil {
		return c.err
	}
	return win.SetName(stringArg)
}

func (c *call) MPI_Win_get_name(a *arguments) error {
	h := c.int(a[0])
	chars := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := putName(&c.wins, h, "MPI_WIN_NULL", (*winObject).Name, chars)
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Win_set_info(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[1])
	if c.err != nil {
		return c.err
	}
	return win.SetInfo(info)
}

func (c *call) MPI_Win_get_info(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := win.Info()
	if err != nil {
		return err
	}
	c.putInfo(a[1], r0)
	return c.err
}

func (c *call) MPI_Put(a *arguments) error {
	win := c.win(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	target := c.target(a[3], a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return c.sharing(win, target.Rank).Put(data, target)
}

func (c *call) MPI_Get(a *arguments) error {
	win := c.win(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	target := c.target(a[3], a[4], a[5], a[6])
	if c.err != nil {
		return c.err
	}
	return c.sharing(win, target.Rank).Get(data, target)
}

func (c *call) MPI_Accumulate(a *arguments) error {
	win := c.win(a[8])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	target := c.target(a[3], a[4], a[5], a[6])
	op := c.op(a[7])
	if c.err != nil {
		return c.err
	}
	return win.Accumulate(data, target, op.Op)
}

func (c *call) MPI_Get_accumulate(a *arguments) error {
	win := c.win(a[11])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	result := c.data(a[3], a[4], a[5])
	target := c.target(a[6], a[7], a[8], a[9])
	op := c.op(a[10])
	if c.err != nil {
		return c.err
	}
	return win.GetAccumulate(data, result, target, op.Op)
}

func (c *call) MPI_Rput(a *arguments) error {
	win := c.win(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	target := c.target(a[3], a[4], a[5], a[6])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := win.Rput(data, target)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Rget(a *arguments) error {
	win := c.win(a[7])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	target := c.target(a[3], a[4], a[5], a[6])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := win.Rget(data, target)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPI_Raccumulate(a *arguments) error {
	win := c.win(a[8])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	target := c.target(a[3], a[4], a[5], a[6])
	op := c.op(a[7])
	c.need(a[9])
	if c.err != nil {
		return c.err
	}
	r0 := win.Raccumulate(data, target, op.Op)
	c.putRequest(a[9], r0)
	return c.err
}

func (c *call) MPI_Rget_accumulate(a *arguments) error {
	win := c.win(a[11])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	result := c.data(a[3], a[4], a[5])
	target := c.target(a[6], a[7], a[8], a[9])
	op := c.op(a[10])
	c.need(a[12])
	if c.err != nil {
		return c.err
	}
	r0 := win.RgetAccumulate(data, result, target, op.Op)
	c.putRequest(a[12], r0)
	return c.err
}

func (c *call) MPI_Fetch_and_op(a *arguments) error {
	win := c.win(a[6])
	if c.err != nil {
		return c.err
	}
	origin := a[0]
	result := a[1]
	dtype := c.dtype(a[2])
	rank := c.rank(a[3])
	aint := c.aint(a[4])
	op := c.op(a[5])
	if c.err != nil {
		return c.err
	}
	return win.FetchAndOp(dtype.one(origin), dtype.one(result), dtype.at(rank, aint), op.Op)
}

func (c *call) MPI_Compare_and_swap(a *arguments) error {
	win := c.win(a[6])
	if c.err != nil {
		return c.err
	}
	origin := a[0]
	compare := a[1]
	result := a[2]
	dtype := c.dtype(a[3])
	rank := c.rank(a[4])
	aint := c.aint(a[5])
	if c.err != nil {
		return c.err
	}
	return win.CompareAndSwap(dtype.one(origin), dtype.one(compare), dtype.one(result), dtype.at(rank, aint))
}

func (c *call) MPI_Win_fence(a *arguments) error {
	win := c.win(a[1])
	if c.err != nil {
		return c.err
	}
	assert := c.assert(a[0])
	if c.err != nil {
		return c.err
	}
	return win.Fence(assert)
}

func (c *call) MPI_Win_post(a *arguments) error {
	win := c.win(a[2])
	if c.err != nil {
		return c.err
	}
	group := c.group(a[0])
	assert := c.assert(a[1])
	if c.err != nil {
		return c.err
	}
	return win.Post(group.Group, assert)
}

func (c *call) MPI_Win_start(a *arguments) error {
	win := c.win(a[2])
	if c.err != nil {
		return c.err
	}
	group := c.group(a[0])
	assert := c.assert(a[1])
	if c.err != nil {
		return c.err
	}
	return win.Start(group.Group, assert)
}

func (c *call) MPI_Win_complete(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return win.Complete()
}

func (c *call) MPI_Win_wait(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return win.Wait()
}

func (c *call) MPI_Win_test(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := win.Test()
	c.putBool(a[1], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Win_lock(a *arguments) error {
	win := c.win(a[3])
	if c.err != nil {
		return c.err
	}
	lockKind := c.lockKind(a[0])
	rank := c.rank(a[1])
	assert := c.assert(a[2])
	if c.err != nil {
		return c.err
	}
	return win.Lock(lockKind, rank, assert)
}

func (c *call) MPI_Win_unlock(a *arguments) error {
	win := c.win(a[1])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	if c.err != nil {
		return c.err
	}
	return win.Unlock(rank)
}

func (c *call) MPI_Win_lock_all(a *arguments) error {
	win := c.win(a[1])
	if c.err != nil {
		return c.err
	}
	assert := c.assert(a[0])
	if c.err != nil {
		return c.err
	}
	return win.LockAll(assert)
}

func (c *call) MPI_Win_unlock_all(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return win.UnlockAll()
}

func (c *call) MPI_Win_flush(a *arguments) error {
	win := c.win(a[1])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	if c.err != nil {
		return c.err
	}
	return c.sharing(win, rank).Flush(rank)
}

func (c *call) MPI_Win_flush_all(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return c.sharing(win, 0).FlushAll()
}

func (c *call) MPI_Win_flush_local(a *arguments) error {
	win := c.win(a[1])
	if c.err != nil {
		return c.err
	}
	rank := c.rank(a[0])
	if c.err != nil {
		return c.err
	}
	return c.sharing(win, rank).FlushLocal(rank)
}

func (c *call) MPI_Win_flush_local_all(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return c.sharing(win, 0).FlushLocalAll()
}

func (c *call) MPI_Win_sync(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return win.Sync()
}

func (c *call) MPI_File_open(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	name := a[1]
	mode := c.int(a[2])
	info := c.info(a[3])
	file := a[4]
	if c.err != nil {
		return c.err
	}
	return c.openFile(comm, name, mode, info, file)
}

func (c *call) MPI_File_close(a *arguments) error {
	file := a[0]
	if c.err != nil {
		return c.err
	}
	return c.closeFile(file)
}

func (c *call) MPI_File_delete(a *arguments) error {
	stringArg := c.string(a[0])
	info := c.info(a[1])
	if c.err != nil {
		return c.err
	}
	return c.deleteFile(stringArg, info)
}

func (c *call) MPI_File_set_size(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	size := c.aint(a[1])
	if c.err != nil {
		return c.err
	}
	return file.SetSize(size)
}

func (c *call) MPI_File_preallocate(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	size := c.aint(a[1])
	if c.err != nil {
		return c.err
	}
	return file.Preallocate(size)
}

func (c *call) MPI_File_get_size(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := file.Size()
	if err != nil {
		return err
	}
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_File_get_group(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := file.Group()
	c.putGroup(a[1], r0)
	return c.err
}

func (c *call) MPI_File_get_amode(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := file.amode
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_File_set_info(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	info := c.info(a[1])
	if c.err != nil {
		return c.err
	}
	return file.SetInfo(info)
}

func (c *call) MPI_File_get_info(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := file.Info()
	if err != nil {
		return err
	}
	c.putInfo(a[1], r0)
	return c.err
}

func (c *call) MPI_File_set_view(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	disp := c.aint(a[1])
	etype := c.int(a[2])
	filetype := c.int(a[3])
	datarep := a[4]
	info := c.info(a[5])
	if c.err != nil {
		return c.err
	}
	return c.setView(file, disp, etype, filetype, datarep, info)
}

func (c *call) MPI_File_get_view(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	chars := a[4]
	c.need(a[1])
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, r2, err := c.view(file, chars)
	if err != nil {
		return err
	}
	c.putAint(a[1], r0)
	c.putHandle(a[2], r1)
	c.putHandle(a[3], r2)
	return c.err
}

func (c *call) MPI_File_get_type_extent(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	dtype := c.dtype(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.TypeExtent(file.File, fileType{dtype})
	if err != nil {
		return err
	}
	c.putSpan(a[2], r0)
	return c.err
}

func (c *call) MPI_File_seek(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	whence := c.whence(a[2])
	if c.err != nil {
		return c.err
	}
	return errorOf(file.Seek(offset, whence))
}

func (c *call) MPI_File_get_position(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_File_get_byte_offset(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := file.ByteOffset(offset)
	if err != nil {
		return err
	}
	c.putAint(a[2], r0)
	return c.err
}

func (c *call) MPI_File_seek_shared(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	whence := c.whence(a[2])
	if c.err != nil {
		return c.err
	}
	return errorOf(file.SeekShared(offset, whence))
}

func (c *call) MPI_File_get_position_shared(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := file.PositionShared()
	if err != nil {
		return err
	}
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_File_set_atomicity(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	boolArg := c.bool(a[1])
	if c.err != nil {
		return c.err
	}
	return file.SetAtomicity(boolArg)
}

func (c *call) MPI_File_get_atomicity(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := file.Atomicity()
	c.putBool(a[1], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_sync(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	return file.Sync()
}

func (c *call) MPI_Register_datarep(a *arguments) error {
	stringArg := c.string(a[0])
	read := a[1]
	write := a[2]
	extent := a[3]
	state := a[4]
	if c.err != nil {
		return c.err
	}
	return c.registerDatarep(stringArg, read, write, extent, state)
}

func (c *call) MPI_File_read_at(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("ReadAt", explicit, offset))
	c.putStatus(a[5], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iread_at(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IreadAt", explicit, offset))
	c.putRequest(a[5], r0)
	return c.err
}

func (c *call) MPI_File_read_at_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("ReadAtAll", explicit|collective, offset))
	c.putStatus(a[5], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iread_at_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IreadAtAll", explicit|collective, offset))
	c.putRequest(a[5], r0)
	return c.err
}

func (c *call) MPI_File_read_at_all_begin(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return file.beginSplit(items.request("IreadAtAll", explicit|collective, offset))
}

func (c *call) MPI_File_read_at_all_end(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	r0, err := file.endSplit(explicit | collective)
	c.putStatus(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_read(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("Read", individual, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iread(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("Iread", individual, 0))
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_File_read_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("ReadAll", individual|collective, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iread_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IreadAll", individual|collective, 0))
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_File_read_all_begin(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	return file.beginSplit(items.request("IreadAll", individual|collective, 0))
}

func (c *call) MPI_File_read_all_end(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	r0, err := file.endSplit(individual | collective)
	c.putStatus(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_read_shared(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("ReadShared", sharedPointer, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iread_shared(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IreadShared", sharedPointer, 0))
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_File_read_ordered(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("ReadOrdered", sharedPointer|collective, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_read_ordered_begin(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	return file.beginSplit(items.request("IreadOrdered", sharedPointer|collective, 0))
}

func (c *call) MPI_File_read_ordered_end(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	r0, err := file.endSplit(sharedPointer | collective)
	c.putStatus(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_write_at(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("WriteAt", explicit|writing, offset))
	c.putStatus(a[5], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iwrite_at(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IwriteAt", explicit|writing, offset))
	c.putRequest(a[5], r0)
	return c.err
}

func (c *call) MPI_File_write_at_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("WriteAtAll", explicit|collective|writing, offset))
	c.putStatus(a[5], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iwrite_at_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IwriteAtAll", explicit|collective|writing, offset))
	c.putRequest(a[5], r0)
	return c.err
}

func (c *call) MPI_File_write_at_all_begin(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	offset := c.aint(a[1])
	items := c.items(a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return file.beginSplit(items.request("IwriteAtAll", explicit|collective|writing, offset))
}

func (c *call) MPI_File_write_at_all_end(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	r0, err := file.endSplit(explicit | collective | writing)
	c.putStatus(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_write(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("Write", individual|writing, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iwrite(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("Iwrite", individual|writing, 0))
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_File_write_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("WriteAll", individual|collective|writing, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iwrite_all(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IwriteAll", individual|collective|writing, 0))
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_File_write_all_begin(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	return file.beginSplit(items.request("IwriteAll", individual|collective|writing, 0))
}

func (c *call) MPI_File_write_all_end(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	r0, err := file.endSplit(individual | collective | writing)
	c.putStatus(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_write_shared(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("WriteShared", sharedPointer|writing, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_iwrite_shared(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := raw.StartFileAccess(file.File, items.request("IwriteShared", sharedPointer|writing, 0))
	c.putRequest(a[4], r0)
	return c.err
}

func (c *call) MPI_File_write_ordered(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := raw.AccessFile(file.File, items.request("WriteOrdered", sharedPointer|collective|writing, 0))
	c.putStatus(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_File_write_ordered_begin(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	items := c.items(a[1], a[2], a[3])
	if c.err != nil {
		return c.err
	}
	return file.beginSplit(items.request("IwriteOrdered", sharedPointer|collective|writing, 0))
}

func (c *call) MPI_File_write_ordered_end(a *arguments) error {
	file := c.file(a[0])
	if c.err != nil {
		return c.err
	}
	if c.err != nil {
		return c.err
	}
	r0, err := file.endSplit(sharedPointer | collective | writing)
	c.putStatus(a[2], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Comm_create_keyval(a *arguments) error {
	onDup := a[0]
	onDelete := a[1]
	extra := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := c.newKeyval(commKind, onDup, onDelete, extra)
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Keyval_create(a *arguments) error {
	onDup := a[0]
	onDelete := a[1]
	extra := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := c.newKeyval(commKind, onDup, onDelete, extra)
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Type_create_keyval(a *arguments) error {
	onDup := a[0]
	onDelete := a[1]
	extra := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := c.newKeyval(typeKind, onDup, onDelete, extra)
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Win_create_keyval(a *arguments) error {
	onDup := a[0]
	onDelete := a[1]
	extra := a[3]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := c.newKeyval(winKind, onDup, onDelete, extra)
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPI_Comm_free_keyval(a *arguments) error {
	keyval := c.keyval(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := keyval.fits(commKind)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.keyvals.null)
	return c.err
}

func (c *call) MPI_Keyval_free(a *arguments) error {
	keyval := c.keyval(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := keyval.fits(commKind)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.keyvals.null)
	return c.err
}

func (c *call) MPI_Type_free_keyval(a *arguments) error {
	keyval := c.keyval(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := keyval.fits(typeKind)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.keyvals.null)
	return c.err
}

func (c *call) MPI_Win_free_keyval(a *arguments) error {
	keyval := c.keyval(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := keyval.fits(winKind)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.keyvals.null)
	return c.err
}

func (c *call) MPI_Comm_set_attr(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return keyval.set(&comm.object, ptr, asPointer)
}

func (c *call) MPI_Attr_put(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return keyval.set(&comm.object, ptr, asPointer)
}

func (c *call) MPI_Type_set_attr(a *arguments) error {
	dtype := c.dtype(a[0])
	keyval := c.keyval(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return keyval.set(&dtype.object, ptr, asPointer)
}

func (c *call) MPI_Win_set_attr(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return keyval.set(&win.object, ptr, asPointer)
}

func (c *call) MPI_Comm_get_attr(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	key := c.int(a[1])
	ptr := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.commAttribute(comm, handle(key), ptr, asPointer)
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Attr_get(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	key := c.int(a[1])
	ptr := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.commAttribute(comm, handle(key), ptr, asPointer)
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Type_get_attr(a *arguments) error {
	dtype := c.dtype(a[0])
	key := c.int(a[1])
	ptr := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.attribute(&dtype.object, handle(key), ptr, asPointer)
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Win_get_attr(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	key := c.int(a[1])
	ptr := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.winAttribute(win, handle(key), ptr, asPointer)
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Comm_delete_attr(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	if c.err != nil {
		return c.err
	}
	return keyval.delete(&comm.object)
}

func (c *call) MPI_Attr_delete(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	if c.err != nil {
		return c.err
	}
	return keyval.delete(&comm.object)
}

func (c *call) MPI_Type_delete_attr(a *arguments) error {
	dtype := c.dtype(a[0])
	keyval := c.keyval(a[1])
	if c.err != nil {
		return c.err
	}
	return keyval.delete(&dtype.object)
}

func (c *call) MPI_Win_delete_attr(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	if c.err != nil {
		return c.err
	}
	return keyval.delete(&win.object)
}

func (c *call) MPI_Info_create(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := mpi.Info{}
	c.putInfo(a[0], r0)
	return c.err
}

func (c *call) MPI_Info_create_env(a *arguments) error {
	intArg := c.int(a[0])
	ptr := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.environmentOf(intArg, ptr)
	if err != nil {
		return err
	}
	c.putInfo(a[2], r0)
	return c.err
}

func (c *call) MPI_Info_dup(a *arguments) error {
	hints := c.hints(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := c.dupInfo(hints)
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Info_free(a *arguments) error {
	hints := c.hints(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := c.infos.release(hints.handle)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.infos.null)
	return c.err
}

func (c *call) MPI_Info_set(a *arguments) error {
	hints := c.hints(a[0])
	key := c.key(a[1])
	stringArg := c.string(a[2])
	if c.err != nil {
		return c.err
	}
	return hints.set(key, stringArg)
}

func (c *call) MPI_Info_delete(a *arguments) error {
	hints := c.hints(a[0])
	key := c.key(a[1])
	if c.err != nil {
		return c.err
	}
	return hints.delete(key)
}

func (c *call) MPI_Info_get(a *arguments) error {
	hints := c.hints(a[0])
	key := c.key(a[1])
	room := c.int(a[2])
	chars := a[3]
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0 := hints.get(key, room+1, chars)
	c.putBool(a[4], r0)
	return c.err
}

func (c *call) MPI_Info_get_string(a *arguments) error {
	hints := c.hints(a[0])
	key := c.key(a[1])
	intp := a[2]
	chars := a[3]
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := hints.getString(key, intp, chars)
	c.putBool(a[4], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Info_get_valuelen(a *arguments) error {
	hints := c.hints(a[0])
	key := c.key(a[1])
	intp := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := hints.valueLength(key, intp)
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPI_Info_get_nkeys(a *arguments) error {
	hints := c.hints(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := len(hints.Info)
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Info_get_nthkey(a *arguments) error {
	hints := c.hints(a[0])
	n := c.int(a[1])
	chars := a[2]
	if c.err != nil {
		return c.err
	}
	return hints.nthKey(n, chars)
}

func (c *call) MPI_Comm_create_errhandler(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{fn: ptr})
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Errhandler_create(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{fn: ptr})
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Win_create_errhandler(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{fn: ptr})
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_File_create_errhandler(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{fn: ptr})
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Session_create_errhandler(a *arguments) error {
	ptr := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{fn: ptr})
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPIX_Comm_create_errhandler_x(a *arguments) error {
	ptr := a[0]
	state := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{ptr, state, withState})
	if err != nil {
		return err
	}
	c.putHandle(a[3], r0)
	return c.err
}

func (c *call) MPIX_Win_create_errhandler_x(a *arguments) error {
	ptr := a[0]
	state := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{ptr, state, withState})
	if err != nil {
		return err
	}
	c.putHandle(a[3], r0)
	return c.err
}

func (c *call) MPIX_File_create_errhandler_x(a *arguments) error {
	ptr := a[0]
	state := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{ptr, state, withState})
	if err != nil {
		return err
	}
	c.putHandle(a[3], r0)
	return c.err
}

func (c *call) MPIX_Session_create_errhandler_x(a *arguments) error {
	ptr := a[0]
	state := a[2]
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newHandler(callback{ptr, state, withState})
	if err != nil {
		return err
	}
	c.putHandle(a[3], r0)
	return c.err
}

func (c *call) MPI_Comm_set_errhandler(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	handler := c.handler(a[1])
	if c.err != nil {
		return c.err
	}
	c.setHandler(comm, handler)
	return c.err
}

func (c *call) MPI_Errhandler_set(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	handler := c.handler(a[1])
	if c.err != nil {
		return c.err
	}
	c.setHandler(comm, handler)
	return c.err
}

func (c *call) MPI_Win_set_errhandler(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	handler := c.handler(a[1])
	if c.err != nil {
		return c.err
	}
	win.handler.Store(handler)
	return c.err
}

func (c *call) MPI_Comm_get_errhandler(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.handler.Load().handle
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Errhandler_get(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := comm.handler.Load().handle
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Win_get_errhandler(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := win.handler.Load().handle
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Comm_call_errhandler(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	code := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	c.invoke(&comm.object, code)
	return c.err
}

func (c *call) MPI_Win_call_errhandler(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	code := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	c.invoke(&win.object, code)
	return c.err
}

func (c *call) MPI_Session_set_errhandler(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	handler := c.handler(a[1])
	if c.err != nil {
		return c.err
	}
	owner.handler.Store(handler)
	return c.err
}

func (c *call) MPI_Session_get_errhandler(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := owner.handler.Load().handle
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_Session_call_errhandler(a *arguments) error {
	owner := c.owner(a[0])
	if c.err != nil {
		return c.err
	}
	code := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	c.invoke(&owner.object, code)
	return c.err
}

func (c *call) MPI_File_set_errhandler(a *arguments) error {
	file := a[0]
	handler := c.handler(a[1])
	if c.err != nil {
		return c.err
	}
	return c.setFileHandler(file, handler)
}

func (c *call) MPI_File_get_errhandler(a *arguments) error {
	file := a[0]
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.fileHandler(file)
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPI_File_call_errhandler(a *arguments) error {
	file := a[0]
	code := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	return c.callFileHandler(file, code)
}

func (c *call) MPI_Errhandler_free(a *arguments) error {
	_ = c.handler(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	c.putHandle(a[0], c.handlers.null)
	return c.err
}

func (c *call) MPI_Error_class(a *arguments) error {
	code := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.codes.class(code)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Error_string(a *arguments) error {
	code := c.int(a[0])
	chars := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := putString(chars, MPI_MAX_ERROR_STRING, c.codes.text(code))
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_Add_error_class(a *arguments) error {
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := c.codes.addClass()
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_Add_error_code(a *arguments) error {
	class := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.codes.addCode(class)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_Add_error_string(a *arguments) error {
	code := c.int(a[0])
	stringArg := c.string(a[1])
	if c.err != nil {
		return c.err
	}
	return c.codes.describe(code, stringArg)
}

func (c *call) MPI_Remove_error_class(a *arguments) error {
	code := c.int(a[0])
	if c.err != nil {
		return c.err
	}
	return c.codes.removeClass(code)
}

func (c *call) MPI_Remove_error_code(a *arguments) error {
	code := c.int(a[0])
	if c.err != nil {
		return c.err
	}
	return c.codes.removeCode(code)
}

func (c *call) MPI_Remove_error_string(a *arguments) error {
	code := c.int(a[0])
	if c.err != nil {
		return c.err
	}
	return c.codes.describe(code, "")
}

func (c *call) MPIX_Delete_error_class(a *arguments) error {
	code := c.int(a[0])
	if c.err != nil {
		return c.err
	}
	return c.codes.removeClass(code)
}

func (c *call) MPIX_Delete_error_code(a *arguments) error {
	code := c.int(a[0])
	if c.err != nil {
		return c.err
	}
	return c.codes.removeCode(code)
}

func (c *call) MPIX_Delete_error_string(a *arguments) error {
	code := c.int(a[0])
	if c.err != nil {
		return c.err
	}
	return c.codes.describe(code, "")
}

func (c *call) MPI_T_init_thread(a *arguments) error {
	level := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.tools.start(level)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_T_finalize(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	if c.err != nil {
		return c.err
	}
	tool.finalize()
	return c.err
}

func (c *call) MPI_T_enum_get_info(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	token := c.token(a[0])
	intp := a[1]
	text := c.text(a[2], a[3])
	if c.err != nil {
		return c.err
	}
	return tool.describeEnum(token, intp, text)
}

func (c *call) MPI_T_enum_get_item(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	token := c.token(a[0])
	intArg := c.int(a[1])
	intp := a[2]
	text := c.text(a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return tool.describeItem(token, intArg, intp, text)
}

func (c *call) MPI_T_cvar_get_num(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := len(tool.cvars)
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_T_cvar_get_info(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	name := c.text(a[1], a[2])
	verbosity := a[3]
	dtype := a[4]
	enum := a[5]
	help := c.text(a[6], a[7])
	bind := a[8]
	scope := a[9]
	if c.err != nil {
		return c.err
	}
	return tool.describeCvar(intArg, name, verbosity, dtype, enum, help, bind, scope)
}

func (c *call) MPI_T_cvar_get_index(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	stringArg := c.string(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := tool.cvarIndex(stringArg)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_T_cvar_handle_alloc(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := tool.openCvar(intArg)
	if err != nil {
		return err
	}
	c.putToken(a[2], r0)
	c.putInt(a[3], r1)
	return c.err
}

func (c *call) MPI_T_cvar_handle_free(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	tokenp := a[0]
	if c.err != nil {
		return c.err
	}
	return errorOf(freeToken[cvarHandle](tool, tokenp))
}

func (c *call) MPI_T_cvar_read(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	token := c.token(a[0])
	ptr := a[1]
	if c.err != nil {
		return c.err
	}
	return tool.readCvar(token, ptr)
}

func (c *call) MPI_T_cvar_write(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	token := c.token(a[0])
	ptr := a[1]
	if c.err != nil {
		return c.err
	}
	return tool.writeCvar(token, ptr)
}

func (c *call) MPI_T_pvar_get_num(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := len(tool.pvars)
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_T_pvar_get_info(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	name := c.text(a[1], a[2])
	verbosity := a[3]
	class := a[4]
	dtype := a[5]
	enum := a[6]
	help := c.text(a[7], a[8])
	bind := a[9]
	readonly := a[10]
	continuous := a[11]
	atomic := a[12]
	if c.err != nil {
		return c.err
	}
	return tool.describePvar(intArg, name, help, pvarFacts{verbosity, class, dtype, enum, bind, readonly, continuous, atomic})
}

func (c *call) MPI_T_pvar_get_index(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	stringArg := c.string(a[0])
	class := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := tool.pvarIndex(stringArg, class)
	if err != nil {
		return err
	}
	c.putInt(a[2], r0)
	return c.err
}

func (c *call) MPI_T_pvar_session_create(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := tool.newPvarSession()
	c.putToken(a[0], r0)
	return c.err
}

func (c *call) MPI_T_pvar_session_free(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	tokenp := a[0]
	if c.err != nil {
		return c.err
	}
	return tool.freePvarSession(tokenp)
}

func (c *call) MPI_T_pvar_handle_alloc(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	intArg := c.int(a[1])
	c.need(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, r1, err := s.open(intArg)
	if err != nil {
		return err
	}
	c.putToken(a[3], r0)
	c.putInt(a[4], r1)
	return c.err
}

func (c *call) MPI_T_pvar_handle_free(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	tokenp := a[1]
	if c.err != nil {
		return c.err
	}
	return s.free(tokenp)
}

func (c *call) MPI_T_pvar_start(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	token := c.token(a[1])
	if c.err != nil {
		return c.err
	}
	return s.run(token, true)
}

func (c *call) MPI_T_pvar_stop(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	token := c.token(a[1])
	if c.err != nil {
		return c.err
	}
	return s.run(token, false)
}

func (c *call) MPI_T_pvar_read(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	token := c.token(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return s.read(token, ptr)
}

func (c *call) MPI_T_pvar_write(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	token := c.token(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return s.write(token, ptr)
}

func (c *call) MPI_T_pvar_reset(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	token := c.token(a[1])
	if c.err != nil {
		return c.err
	}
	return s.reset(token)
}

func (c *call) MPI_T_pvar_readreset(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	s := c.pvarSession(a[0])
	token := c.token(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return s.readReset(token, ptr)
}

func (c *call) MPI_T_category_get_num(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := len(tool.categories)
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_T_category_get_info(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	name := c.text(a[1], a[2])
	help := c.text(a[3], a[4])
	cvars := a[5]
	pvars := a[6]
	within := a[7]
	if c.err != nil {
		return c.err
	}
	return tool.describeCategory(intArg, name, help, cvars, pvars, within)
}

func (c *call) MPI_T_category_get_index(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	stringArg := c.string(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := tool.categoryIndex(stringArg)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_T_category_get_num_events(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	index := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := len(c.categoryAt(index).events)
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_T_category_get_cvars(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	index := c.int(a[0])
	n := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := c.categoryAt(index).cvars
	c.putInts(a[2], n, r0)
	return c.err
}

func (c *call) MPI_T_category_get_pvars(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	index := c.int(a[0])
	n := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := c.categoryAt(index).pvars
	c.putInts(a[2], n, r0)
	return c.err
}

func (c *call) MPI_T_category_get_events(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	index := c.int(a[0])
	n := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := c.categoryAt(index).events
	c.putInts(a[2], n, r0)
	return c.err
}

func (c *call) MPI_T_category_get_categories(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	index := c.int(a[0])
	n := c.int(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := c.categoryAt(index).within
	c.putInts(a[2], n, r0)
	return c.err
}

func (c *call) MPI_T_category_changed(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := tool.stamp()
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_T_source_get_num(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := 1
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_T_source_get_info(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	name := c.text(a[1], a[2])
	help := c.text(a[3], a[4])
	ordering := a[5]
	rate := a[6]
	most := a[7]
	info := a[8]
	if c.err != nil {
		return c.err
	}
	return c.describeSource(intArg, name, help, ordering, rate, most, info)
}

func (c *call) MPI_T_source_get_timestamp(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := tool.now(intArg)
	if err != nil {
		return err
	}
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_T_event_get_num(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	c.need(a[0])
	if c.err != nil {
		return c.err
	}
	r0 := len(eventTypes)
	c.putInt(a[0], r0)
	return c.err
}

func (c *call) MPI_T_event_get_info(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	name := c.text(a[1], a[2])
	verbosity := a[3]
	dtypes := a[4]
	displacements := a[5]
	count := a[6]
	enum := a[7]
	info := a[8]
	help := c.text(a[9], a[10])
	bind := a[11]
	if c.err != nil {
		return c.err
	}
	return c.describeEvent(intArg, name, help, eventFacts{verbosity, dtypes, displacements, count, enum, info, bind})
}

func (c *call) MPI_T_event_get_index(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	stringArg := c.string(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := eventIndex(stringArg)
	if err != nil {
		return err
	}
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPI_T_event_handle_alloc(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	intArg := c.int(a[0])
	_ = c.info(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := tool.register(intArg)
	if err != nil {
		return err
	}
	c.putToken(a[3], r0)
	return c.err
}

func (c *call) MPI_T_event_handle_set_info(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	_ = c.registration(a[0])
	_ = c.info(a[1])
	if c.err != nil {
		return c.err
	}
	return nil
}

func (c *call) MPI_T_event_handle_get_info(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	_ = c.registration(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := mpi.Info{}
	c.putInfo(a[1], r0)
	return c.err
}

func (c *call) MPI_T_event_register_callback(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	r := c.registration(a[0])
	safety := c.safety(a[1])
	_ = c.info(a[2])
	data := a[3]
	fn := a[4]
	if c.err != nil {
		return c.err
	}
	r.setCallback(safety, fn, data)
	return c.err
}

func (c *call) MPI_T_event_callback_set_info(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	_ = c.registration(a[0])
	_ = c.safety(a[1])
	_ = c.info(a[2])
	if c.err != nil {
		return c.err
	}
	return nil
}

func (c *call) MPI_T_event_callback_get_info(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	_ = c.registration(a[0])
	_ = c.safety(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0 := mpi.Info{}
	c.putInfo(a[2], r0)
	return c.err
}

func (c *call) MPI_T_event_handle_free(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	r := c.registration(a[0])
	data := a[1]
	fn := a[2]
	if c.err != nil {
		return c.err
	}
	tool.unregister(r, data, fn)
	return c.err
}

func (c *call) MPI_T_event_set_dropped_handler(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	r := c.registration(a[0])
	fn := a[1]
	if c.err != nil {
		return c.err
	}
	r.onDropped = fn
	return c.err
}

func (c *call) MPI_T_event_read(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	event := c.event(a[0])
	intArg := c.int(a[1])
	ptr := a[2]
	if c.err != nil {
		return c.err
	}
	return readEvent(event, intArg, ptr)
}

func (c *call) MPI_T_event_copy(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	event := c.event(a[0])
	ptr := a[1]
	if c.err != nil {
		return c.err
	}
	return readEvent(event, 0, ptr)
}

func (c *call) MPI_T_event_get_timestamp(a *arguments) error {
	tool := c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	event := c.event(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := tool.events.ticks(event.Time)
	c.putAint(a[1], r0)
	return c.err
}

func (c *call) MPI_T_event_get_source(a *arguments) error {
	_ = c.tool()
	if c.err != nil {
		return c.err
	}
	defer c.tools.mu.Unlock()
	_ = c.event(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := 0
	c.putInt(a[1], r0)
	return c.err
}

func (c *call) MPIX_Info_set_hex(a *arguments) error {
	hints := c.hints(a[0])
	key := c.key(a[1])
	ptr := a[2]
	size := c.int(a[3])
	if c.err != nil {
		return c.err
	}
	return c.setHex(hints, key, ptr, size)
}

func (c *call) MPIX_Type_iov_len(a *arguments) error {
	dtype := c.dtype(a[0])
	limit := c.aint(a[1])
	c.need(a[2])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, r1 := dtype.segmentsWithin(limit)
	c.putAint(a[2], r0)
	c.putAint(a[3], r1)
	return c.err
}

func (c *call) MPIX_Type_iov(a *arguments) error {
	dtype := c.dtype(a[0])
	skip := c.aint(a[1])
	ptr := a[2]
	room := c.aint(a[3])
	c.need(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := c.putSegments(dtype, skip, ptr, room)
	if err != nil {
		return err
	}
	c.putAint(a[4], r0)
	return c.err
}

func (c *call) MPIX_Grequest_start(a *arguments) error {
	query := a[0]
	free := a[1]
	cancel := a[2]
	poll := a[3]
	extra := a[5]
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0, err := c.startPolled(&requestClass{query, free, cancel, poll}, extra)
	if err != nil {
		return err
	}
	c.putHandle(a[6], r0)
	return c.err
}

func (c *call) MPIX_Grequest_class_create(a *arguments) error {
	query := a[0]
	free := a[1]
	cancel := a[2]
	poll := a[3]
	c.need(a[5])
	if c.err != nil {
		return c.err
	}
	r0 := c.classes.add(&requestClass{query, free, cancel, poll})
	c.putHandle(a[5], r0)
	return c.err
}

func (c *call) MPIX_Grequest_class_allocate(a *arguments) error {
	class := c.requestClass(a[0])
	extra := a[1]
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.startPolled(class, extra)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPIX_Async_start(a *arguments) error {
	_ = c.job()
	if c.err != nil {
		return c.err
	}
	fn := a[0]
	state := a[1]
	stream := c.stream(a[2])
	if c.err != nil {
		return c.err
	}
	return c.startAsync(fn, state, stream)
}

func (c *call) MPIX_Async_spawn(a *arguments) error {
	_ = c.job()
	if c.err != nil {
		return c.err
	}
	fn := a[1]
	state := a[2]
	stream := c.stream(a[3])
	if c.err != nil {
		return c.err
	}
	return c.startAsync(fn, state, stream)
}

func (c *call) MPIX_Threadcomm_init(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	n := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newThreadcomm(comm, n)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPIX_Threadcomm_start(a *arguments) error {
	threadcomm := c.threadcomm(a[0])
	if c.err != nil {
		return c.err
	}
	return threadcomm.start(c.host.Thread())
}

func (c *call) MPIX_Threadcomm_finish(a *arguments) error {
	threadcomm := c.threadcomm(a[0])
	if c.err != nil {
		return c.err
	}
	return threadcomm.finish(c.host.Thread())
}

func (c *call) MPIX_Threadcomm_free(a *arguments) error {
	threadcomm := c.threadcomm(c.handleAt(a[0]))
	if c.err != nil {
		return c.err
	}
	err := c.freeThreadcomm(threadcomm)
	if err != nil {
		return err
	}
	c.putHandle(a[0], c.threadcomms.null)
	return c.err
}

func (c *call) MPIX_Comm_test_threadcomm(a *arguments) error {
	h := c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.isThreadcomm(handle(h))
	c.putBool(a[1], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPIX_Stream_create(a *arguments) error {
	info := c.info(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0, err := c.newStream(info)
	if err != nil {
		return err
	}
	c.putHandle(a[1], r0)
	return c.err
}

func (c *call) MPIX_Stream_free(a *arguments) error {
	intp := a[0]
	if c.err != nil {
		return c.err
	}
	return c.freeStream(intp)
}

func (c *call) MPIX_Stream_progress(a *arguments) error {
	_ = c.job()
	if c.err != nil {
		return c.err
	}
	stream := c.stream(a[0])
	if c.err != nil {
		return c.err
	}
	c.progress(stream.handle)
	return c.err
}

func (c *call) MPIX_Stream_comm_create(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	stream := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := c.withStreams(comm, stream)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPIX_Stream_comm_create_multiplex(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	n := c.int(a[1])
	ints := c.ints(a[2], n)
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.withStreams(comm, ints...)
	if err != nil {
		return err
	}
	c.putHandle(a[3], r0)
	return c.err
}

func (c *call) MPIX_Comm_get_stream(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	index := c.int(a[1])
	c.need(a[2])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.streamAt(index)
	if err != nil {
		return err
	}
	c.putHandle(a[2], r0)
	return c.err
}

func (c *call) MPIX_Stream_send(a *arguments) error {
	_ = c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	lane := c.lane(a[6], a[7])
	if c.err != nil {
		return c.err
	}
	return lane.Send(data, rank, tag)
}

func (c *call) MPIX_Stream_recv(a *arguments) error {
	_ = c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	lane := c.lane(a[6], a[7])
	if c.err != nil {
		return c.err
	}
	r0, err := lane.Recv(data, rank, tag)
	c.putStatus(a[8], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPIX_Stream_isend(a *arguments) error {
	_ = c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	lane := c.lane(a[6], a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := lane.Isend(data, rank, tag)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPIX_Stream_irecv(a *arguments) error {
	_ = c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	lane := c.lane(a[6], a[7])
	c.need(a[8])
	if c.err != nil {
		return c.err
	}
	r0 := lane.Irecv(data, rank, tag)
	c.putRequest(a[8], r0)
	return c.err
}

func (c *call) MPIX_Send_enqueue(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Send(data, rank, tag)
}

func (c *call) MPIX_Recv_enqueue(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	if c.err != nil {
		return c.err
	}
	r0, err := comm.Recv(data, rank, tag)
	c.putStatus(a[6], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPIX_Isend_enqueue(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Isend(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPIX_Irecv_enqueue(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	data := c.data(a[0], a[1], a[2])
	rank := c.rank(a[3])
	tag := c.tag(a[4])
	c.need(a[6])
	if c.err != nil {
		return c.err
	}
	r0 := comm.Irecv(data, rank, tag)
	c.putRequest(a[6], r0)
	return c.err
}

func (c *call) MPIX_Wait_enqueue(a *arguments) error {
	intp := a[0]
	statuses := a[1]
	if c.err != nil {
		return c.err
	}
	return c.wait(intp, statuses)
}

func (c *call) MPIX_Waitall_enqueue(a *arguments) error {
	n := c.int(a[0])
	batch := c.batch(a[1], n)
	statuses := a[2]
	if c.err != nil {
		return c.err
	}
	return c.finishRest(batch, c.finishPlain(batch, statuses), statuses)
}

func (c *call) MPIX_Allreduce_enqueue(a *arguments) error {
	comm := c.comm(a[5])
	if c.err != nil {
		return c.err
	}
	r := c.reduction(a[0], a[1], a[2], a[3], a[4])
	if c.err != nil {
		return c.err
	}
	return comm.Allreduce(r.send, r.recv, r.op)
}

func (c *call) MPIX_GPU_query_support(a *arguments) error {
	_ = c.int(a[0])
	c.need(a[1])
	if c.err != nil {
		return c.err
	}
	r0 := false
	c.putBool(a[1], r0)
	return c.err
}

func (c *call) MPII_Comm_set_attr(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	ptr := a[2]
	as := c.int(a[3])
	if c.err != nil {
		return c.err
	}
	return keyval.set(&comm.object, ptr, valueForm(as))
}

func (c *call) MPII_Type_set_attr(a *arguments) error {
	dtype := c.dtype(a[0])
	keyval := c.keyval(a[1])
	ptr := a[2]
	as := c.int(a[3])
	if c.err != nil {
		return c.err
	}
	return keyval.set(&dtype.object, ptr, valueForm(as))
}

func (c *call) MPII_Win_set_attr(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	keyval := c.keyval(a[1])
	ptr := a[2]
	as := c.int(a[3])
	if c.err != nil {
		return c.err
	}
	return keyval.set(&win.object, ptr, valueForm(as))
}

func (c *call) MPII_Comm_get_attr(a *arguments) error {
	comm := c.comm(a[0])
	if c.err != nil {
		return c.err
	}
	key := c.int(a[1])
	ptr := a[2]
	as := c.int(a[4])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.commAttribute(comm, handle(key), ptr, valueForm(as))
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPII_Type_get_attr(a *arguments) error {
	dtype := c.dtype(a[0])
	key := c.int(a[1])
	ptr := a[2]
	as := c.int(a[4])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.attribute(&dtype.object, handle(key), ptr, valueForm(as))
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPII_Win_get_attr(a *arguments) error {
	win := c.win(a[0])
	if c.err != nil {
		return c.err
	}
	key := c.int(a[1])
	ptr := a[2]
	as := c.int(a[4])
	c.need(a[3])
	if c.err != nil {
		return c.err
	}
	r0, err := c.winAttribute(win, handle(key), ptr, valueForm(as))
	c.putBool(a[3], r0)
	if err != nil {
		return err
	}
	return c.err
}

func (c *call) MPII_Keyval_set_proxy(a *arguments) error {
	keyval := c.keyval(a[0])
	onDup := a[1]
	onDelete := a[2]
	if c.err != nil {
		return c.err
	}
	keyval.copyProxy, keyval.deleteProxy = onDup, onDelete
	return c.err
}

func (c *call) MPII_Grequest_set_lang_f77(a *arguments) error {
	request := c.request(a[0])
	if c.err != nil {
		return c.err
	}
	return request.useFortran()
}

func (c *call) MPII_Op_set_cxx(a *arguments) error {
	op := c.op(a[0])
	ptr := a[1]
	if c.err != nil {
		return c.err
	}
	op.through(ptr)
	return c.err
}

func (c *call) MPII_Errhandler_set_cxx(a *arguments) error {
	handler := c.handler(a[0])
	ptr := a[1]
	if c.err != nil {
		return c.err
	}
	handler.through(ptr)
	return c.err
}

func (c *call) MPII_Catch_up(a *arguments) error {
	if c.err != nil {
		return c.err
	}
	return nil
}

func (c *call) MPII_Exit(a *arguments) error {
	if c.err != nil {
		return c.err
	}
	return c.exit()
}
