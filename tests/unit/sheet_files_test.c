#include "core/io/gmt.h"
#include "tests/support/reading.h"

#define MATRIX "g,a,b,c\nx,1,2,3\n"
#define READ "a b c|x 1 2 3"
#define STAGED READ "|stage:I,I,II"

TEST(sheets_as_people_save_them_read_like_the_clean_one) {
    assert_read(STAGED, nullptr, MATRIX, "sample\tstage\nc\tII\na\tI\nb\tI\n");
    assert_read(STAGED, "several rows (1): \"c\"", "g,a,b,c\nx,1,2,3\n",
                "\uFEFFSample ;stage;;\r\n a ; I ;;\r\n;;;\r\nb;I;;\r\nc;II;;\r\nc;ii;;\r\nq;i;;");
    assert_read(STAGED, nullptr, MATRIX, "Our samples, 2020\n\nsample,stage\na,I\nb,I\nc,II\n");
    assert_read(STAGED, nullptr, MATRIX, "Our samples\nwho,stage\na,I\nb,I\nc,II\n");
    assert_read(STAGED, nullptr, MATRIX, "\"stage\"\n\"a\" \"I\"\n\"b\" \"I\"\n\"c\" \"II\"\n");
    assert_read(STAGED, nullptr, MATRIX, ",stage,name\n0,I,a\n1,I,b\n2,II,c\n");
    assert_read(STAGED, nullptr, MATRIX, "#SampleID\tstage\nz\tII\na\tI\nb\tI\nc\tII\n");
    assert_read(STAGED, nullptr, MATRIX,
                "#Id\tStage\n#1\t1\nSAMPLE_ID\tstage\na\tI\nb\tI\nc\tII\n");
    assert_read(STAGED, "a column for each sample", MATRIX, "id,c,b,a\nstage,II,I,I\n");
    assert_read(STAGED "|age:5,6,7", nullptr, MATRIX,
                "Ours, 2020\nwho,stage,age\na,I,5\nb,I,6\nc,II,7\n");
    assert_read("#1 #2|x 1 2|s:I,II", nullptr, "g,#1,#2\nx,1,2\n", "id,s\n#2,II\n#1,I\n");
    assert_read(READ "|column 2:I,I,II", "no header", MATRIX, "a,I\nb,I\nc,II\n");
}

TEST(labels_get_one_spelling_and_missing_ones_none) {
    assert_read(READ "|s:Stage I,Stage I,Stage I", "differ only in case", MATRIX,
                "id,s\na,STAGE  i\nb,Stage I\nc,Stage I\n");
    assert_read(READ "|s:T II,T II,T II", "differ only in case", MATRIX,
                "id,s\na,Ｔ Ⅱ\nb,T II.\nc,T II\n");
    assert_read(READ "|s:-,-,-|t:None,[Discrepancy],-", "missing in 1 row, first in line 4", MATRIX,
                "id,s,t\na,NA,None\nb,[Not Available],[Discrepancy]\nc,'--\n");
    assert_read(READ "|purity:0.8,1,-|purity~2:a,b,c", "decimal commas", MATRIX,
                "id;purity;purity\na;0,8;a\nb;1;b\nc;;c\n");
}

TEST(names_match_loosely_only_where_there_is_no_choice) {
    assert_read("X1.a S.2|x 1 2|s:I,II", "as R or a spreadsheet rewrites names, such as \"X1.a\"",
                "g,X1.a,S.2\nx,1,2\n", "id,s\nS-2,II\n1-a,I\n");
    assert_read("/d/A.sorted.bam d/B/Aligned.out.bam C_1.CEL.gz|x 1 2 3|s:I,II,III", "file name",
                "g,/d/A.sorted.bam,d/B/Aligned.out.bam,C_1.CEL.gz\nx,1,2,3\n",
                "id,s\nA,I\nB,II\nC-1,III\n");
    assert_read("GSM12_a.CEL GSM123_b.CEL|x 1 2|s:I,II", "GEO accession",
                "g,GSM12_a.CEL,GSM123_b.CEL\nx,1,2\n", "id,s\nGSM123,II\nGSM12,I\n");
    assert_read("a A|x 1 2|s:I,II", nullptr, "g,a,A\nx,1,2\n", "id,s\nA,II\na,I\n");
    assert_read("a.1 b|x 1 2|s:-,III", "have no labels (1): \"a.1\"", "g,a.1,b\nx,1,2\n",
                "id,s\na-1,I\na+1,II\nb,III\n");
    assert_read("CD4+ b|x 1 2|s:-,II", "no sample of the matrix (1): \"CD4-\"", "g,CD4+,b\nx,1,2\n",
                "id,s\nCD4-,I\nb,II\n");
    assert_read("p/S.bam q/S.bam b|x 1 2 3|s:-,-,II", nullptr, "g,p/S.bam,q/S.bam,b\nx,1,2,3\n",
                "id,s\nS,I\nb,II\n");
    assert_read("1 2 3|x 4 5 6|s:I,II,III", nullptr, "gene,1,2,3\nx,4,5,6\n",
                ",id,s\n1,3,III\n2,1,I\n3,2,II\n");
}

#define BARCODES "TCGA.AA.0001.01A.11R TCGA.AA.0001.11A.01R TCGA.BB.0002.06A.11R"
#define SUPPLIED                                                                                   \
    "|patient:TCGA-AA-0001,TCGA-AA-0001,TCGA-BB-0002"                                              \
    "|sample_type:Primary Tumor,Solid Tissue Normal,Metastatic"

TEST(barcodes_match_by_sample_or_patient_and_supply_columns) {
    const char *matrix = "gene " BARCODES "\nx 1 2 3\n";
    assert_read(BARCODES "|x 1 2 3|s:I,N,-" SUPPLIED, "start of the TCGA barcode", matrix,
                "id,s\nTCGA-AA-0001-11,N\nTCGA-AA-0001-01,I\nTCGA-BB-0002-01,II\n");
    assert_read(BARCODES "|x 1 2 3|s:I,I,II" SUPPLIED, "by the patient", matrix,
                "Hybridization REF\ttcga-bb-0002\ttcga-aa-0001\n"
                "Composite Element REF\tvalue\tvalue\ns\tII\tI\n");
    assert_read(BARCODES "|x 1 2 3|case_id:u,u,v|ajcc_stage:I,I,II|treatment:-,-,drug" SUPPLIED,
                "rows disagree (1): \"treatment\"", matrix,
                "case_id\tcase_submitter_id\tajcc_stage\ttreatment\nu\tTCGA-AA-0001\tI\tdrug\n"
                "u\tTCGA-AA-0001\t'--\trays\nv\tTCGA-BB-0002\tII\tdrug\n");
}

static char *default_stage_column(const char *text) {
    static const char *const samples[] = {"TCGA-AA-0001-01", "TCGA-AA-0001-11"};
    g_autoptr(GError) error = nullptr;
    InputFile file = {bytes_file(text, strlen(text)), "s.txt", "samples"};
    g_autoptr(Sheet) sheet = sheet_read(file, samples, 2, &(ReadOptions){}, nullptr, &error);
    const SheetColumn *column = nullptr;
    assert_ok(sheet && sheet_stage_column(sheet, nullptr, &column, &error), error);
    return g_strdup(column ? column->name : "none");
}

TEST(supplied_columns_do_not_count_for_the_default_stage_column) {
    static const char *const cases[][2] = {
        {"id,group\nTCGA-AA-0001,I\n", "group"},
        {"id,age, STAGE\nTCGA-AA-0001,50,I\n", "STAGE"},
        {"id,age,group\nTCGA-AA-0001,50,I\n", "none"},
        {"id,sample_type\nTCGA-AA-0001-01,Primary Tumor\nTCGA-AA-0001-11,Solid Tissue Normal\n",
         "sample_type"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = default_stage_column(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
    }
}

TEST(unusable_sheets_are_refused) {
    assert_refused("invalid samples: s.txt gives the sample \"a\" two stages in the column "
                   "\"group\": \"I\" in line 2 and \"II\" in line 4",
                   MATRIX, "id,group\na,I\nb,I\na,II\n");
    assert_refused("no sample names in common with the matrix. The matrix has \"a\", \"b\", \"c\"; "
                   "the sheet has \"u\", \"v\", \"w\"",
                   MATRIX, "stage,sample\nI,u\nI,v\nII,w\n");
    assert_refused("line 3: the row \"b\" has 3 cells", MATRIX, "id,s\na,I\nb,I,x\nc,II\n");
    assert_refused("line 2: the row \"a\" has 3 cells", MATRIX,
                   "sample stage\na Stage I\nb Stage I\nc Stage II\n");
    assert_refused("line 3: a cell opens with a quote", MATRIX, "id,s\na,I\nb,\"\nc,\"\n");
    assert_refused("invalid encoding: s.txt, line 3", MATRIX, "id,s\na,I\nb,m\xE9ta\n");
}

TEST(cls_labels_go_by_position) {
    assert_read(STAGED, "by position", MATRIX, "3 2 1\n# I II\n0 0 1\n");
    assert_read(STAGED, nullptr, MATRIX, "3\t2\t1\r\n#I II\r\n1\t1\t2\r\n");
    assert_read(STAGED, nullptr, MATRIX, "3 2 1\n# II I\nI I\nII\n");
    assert_read(STAGED, nullptr, MATRIX, "3 2 1\n# I II\nu u v\n");
    assert_refused("not certain which class \"1\"", MATRIX, "3 2 1\n# I II\n1 1 0\n");
    assert_refused("there are 2 labels", MATRIX, "2 2 1\n# I II\n0 1\n");
}

#define SERIES                                                                                     \
    "!Series_title\t\"A \"small\" one\n!Sample_title\t\"one\"\t\"two\"\n"                          \
    "!Sample_geo_accession\t\"GSM1\"\t\"GSM2\"\n"                                                  \
    "!Sample_characteristics_ch1\t\"age: 50\"\t\"Stage: II\"\n"                                    \
    "!Sample_characteristics_ch1\t\"stage: I; sex: f\"\t\"\"\n!series_matrix_table_begin\n"        \
    "\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\n"
#define SERIES_END "!series_matrix_table_end\n"
#define SERIES_COLUMNS "age:50,-|Stage:I,II|sex:f,-"

TEST(geo_annotation_is_read_by_key) {
    const char *series = SERIES "\"p\"\t1\tnull\n" SERIES_END;
    assert_read("GSM1 GSM2|p 1 nan|title:one,two|" SERIES_COLUMNS, nullptr, series);
    assert_read("two one|x 1 2|geo_accession:GSM2,GSM1|age:-,50|Stage:II,I|sex:-,f", nullptr,
                "g,two,one\nx,1,2\n", SERIES SERIES_END);
    assert_read("GSM1 GSM2|p 1 nan|stage:A,B|title:one,two|age:50,-|sex:f,-", "by their titles",
                series, "id,stage\ntwo,B\none,A\n");
    assert_read("GSM1 GSM2|p 1 nan|group:A,B", "replaces", series, "id,group\nGSM1,A\nGSM2,B\n");
    assert_refused("table of values is empty", SERIES SERIES_END);
    assert_refused("is cut off", SERIES "p\t1\t2\n");
    assert_read("GSM1 GSM2|p=TP53 1 2|disease state:-,tumor", nullptr,
                "^DATASET = GDS1\n^SUBSET = 1\n!subset_description = tumor\n"
                "!subset_sample_id = GSM2\n!subset_type = disease state\n#GSM1 = \"x\n"
                "!dataset_table_begin\nID_REF\tIDENTIFIER\tGSM1\tGSM2\tGene symbol\tScore\n"
                "p\tAF1\t1\t2\tTP53\t9\n!dataset_table_end\n");
    assert_refused("Series Matrix File", "^DATABASE = GeoMiame\n^SERIES = GSE1\n");
}

TEST(gct_and_res_keep_to_their_stated_sizes) {
    assert_read("a Mean|ENSG1=TP53 1 2", nullptr,
                "#1.2\t\t\n1\t2\nName\tDescription\ta\tMean\nENSG1\tTP53\t1\t2\n");
    assert_read("a b|ENSG1=TP53 1 2|stage:I,-", nullptr,
                "#1.3\n1\t2\t2\t1\nid\tName\tDescription\ta\tb\nstage\tna\tna\tI\t-666\n"
                "0\tENSG1\tTP53\t1\t2\n");
    assert_read("a b|p 1 2", nullptr, "Description\tAccession\ta\t\tb\n\n1\nx y\tp\t1\tP\t2\tA\n");
    assert_refused("says that it has 2 rows, but has 1",
                   "#1.2\n2\t1\nName\tDescription\ta\nx\tna\t1\n");
    assert_refused("promises 2 samples", "#1.2\n1\t2\nName\tDescription\ta\nx\tna\t1\n");
}

TEST(a_genes_file_supplies_symbols) {
    const char *matrix = "g,a\nENSG01.5,1\np2,2\n", *named = "a|ENSG01.5=TP53 1|p2 2";
    assert_read(named, "a symbol for 1 of the 2", matrix,
                .genes = "gene\tsymbol\np2\t\nENSG01\tTP53\n");
    assert_read(named, nullptr, matrix, .genes = "Gene name,Gene stable ID\nTP53,ENSG01\n");
    assert_read(named, nullptr, matrix, .genes = "ENSG01\tTP53\tGene Expression\n");
    assert_read(named, nullptr, matrix,
                .genes = "#id\tgene\tchrom\nq\tMYC\t8\nENSG01.5\tTP53\t17\n");
    assert_read(named, nullptr, matrix,
                .genes =
                    "^PLATFORM = GPL1\n!Platform_title = x\n#ID = probe\n!platform_table_begin\n"
                    "ID\tGene Title\tGene Symbol\nENSG01\t\"p53\tTP53\np2\n!platform_table_end\n");
    assert_refused("invalid genes: g.txt has no ids in common", matrix,
                   .genes = "id,symbol\nq,MYC\n");
    assert_refused("no column of gene symbols", matrix, .genes = "id,chr,start\np2,1,5\n");
}

static GPtrArray *sets_of(const char *text, GError **error) {
    InputFile file = {bytes_file(text, strlen(text)), "sets.gmt", "file"};
    return gmt_read(file, &(ReadOptions){}, nullptr, error);
}

TEST(gene_sets_are_read_from_gmt) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(GPtrArray) sets =
        sets_of("\uFEFFA\t\"odd, one\tTP53\t MYC \t\tTP53\t\r\n\r\nempty\tx\r\nA\t\tKRAS", &error);
    assert_ok(sets, error);
    assert_int_equal(sets->len, 2);
    const GeneSet *first = sets->pdata[0], *second = sets->pdata[1];
    g_autofree char *members = g_strjoinv(",", first->members);
    assert_string_equal(members, "TP53,MYC");
    assert_string_equal(second->name, "A~2");
    assert_string_equal(second->members[0], "KRAS");
    assert_null(sets_of("TP53\nMYC\n", &error));
    assert_contains(error->message, "sets.gmt holds no gene sets");
    assert_string_equal(error_field(error), "file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sheets_as_people_save_them_read_like_the_clean_one),
        cmocka_unit_test(labels_get_one_spelling_and_missing_ones_none),
        cmocka_unit_test(names_match_loosely_only_where_there_is_no_choice),
        cmocka_unit_test(barcodes_match_by_sample_or_patient_and_supply_columns),
        cmocka_unit_test(supplied_columns_do_not_count_for_the_default_stage_column),
        cmocka_unit_test(unusable_sheets_are_refused),
        cmocka_unit_test(cls_labels_go_by_position),
        cmocka_unit_test(geo_annotation_is_read_by_key),
        cmocka_unit_test(gct_and_res_keep_to_their_stated_sizes),
        cmocka_unit_test(a_genes_file_supplies_symbols),
        cmocka_unit_test(gene_sets_are_read_from_gmt),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
