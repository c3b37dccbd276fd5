#include "tests/support/reading.h"

#define CLEAN "a b c|TP53 1.5 2 -3|MYC 40 nan 0.06"
#define ROWS "TP53\t1.5\t2\t-3\nMYC\t40\tNA\t0.06\n"
#define HEADER "gene\ta\tb\tc\n"

TEST(files_as_people_save_them_read_like_the_clean_one) {
    assert_read(CLEAN, nullptr, HEADER ROWS);
    assert_read(CLEAN, nullptr, .matrix_path = gzip_file(HEADER ROWS, 0));
    assert_read(CLEAN, nullptr, "\uFEFFgene,a,b,c\r\nTP53,1.5,2,-3\r\nMYC,40,,0.06");
    assert_read(CLEAN, nullptr, "gene,a,b,c\rTP53,1.5,2,-3\rMYC,40,#N/A,6E-2\r");
    assert_read(CLEAN, nullptr, "\"\";\"a\";\"b\";\"c\"\n\"TP53\";1,5;2;-3\n\"MYC\";40;NA;0,06\n");
    assert_read(CLEAN, nullptr, "a;b;c\nTP53;1,5;2,0;-3,0\nMYC;40,0;NaN;0,06\n");
    assert_read(CLEAN, nullptr, "gene,a,b,c\nTP53,\"1,5\",\"2\",\"-3\"\nMYC,40,null,\"0,06\"\n");
    assert_read(CLEAN, nullptr, "\"a\" \"b\" \"c\"\n\"TP53\" 1.5 2 -3\n\"MYC\" 40 NA 0.06\n");
    assert_read(CLEAN, nullptr, "       a   b    c\nTP53 1.5   2   -3  \nMYC   40 nan  .06\n");
    assert_read(CLEAN, nullptr,
                " gene , a ,b\u00A0,c\n TP53 , +1.5 ,2., \u22123\nMYC,4e1, n/a ,0.06\n");
    assert_read(CLEAN, nullptr, "a\tb\tc\n" ROWS);
    assert_read(CLEAN, nullptr, "a\tb\tc\t\nTP53\t1.5\t2\t-3\t\nMYC\t40\tNA\t0.06\t\n");
    assert_read(CLEAN, nullptr, "gene,a,b,c,,\n,,,,,\nTP53,1.5,2,-3,,\n\nMYC,40,,0.06,,\n,,,,,\n");
    assert_read(CLEAN, nullptr, "sep=;\ngene;a;b;c\n=\"TP53\";1.5;2;-3\nMYC;40;;0.06\n");
}

TEST(titles_comments_and_remarks_are_skipped) {
    assert_read(CLEAN, "2 lines above", "Table S1, \"final\"\nExported\t2020\n\n" HEADER ROWS);
    assert_read(CLEAN, nullptr, "Our study,,,\n# a,\"b\ngene,a,b,c\nTP53,1.5,2,-3\nMYC,40,,0.06\n");
    assert_read(CLEAN, nullptr, "# made by a script\n#" HEADER ROWS);
    assert_read(CLEAN, nullptr, "# gene a b c\nTP53 1.5 2 -3\nMYC 40 NA 0.06\n");
    assert_read(CLEAN, nullptr, "\tnormal\tnormal\ttumor\n" HEADER ROWS);
    assert_read(CLEAN, "2 lines of remarks", HEADER "# kept\n" ROWS "Source: our lab\n");
    assert_read(CLEAN, "\"Total\"", HEADER ROWS "Total\t41.5\t2\t-2.94\n");
    assert_read("a b|x 1 2|y 3 4", nullptr, "Made on,Monday\ngene,a,b\nx,1,2\ny,3,4\n");
    assert_read("a|x 1|y 3", nullptr, "Title\ngene,a\nx,1\ny,3\n");
}

TEST(samples_may_be_named_by_numbers) {
    assert_read("1 2 3|TP53 1.5 2 -3|MYC 40 nan 0.06", nullptr, "gene\t1\t2\t3\n" ROWS);
    assert_read("1 2 3|TP53 1.5 2 -3|MYC 40 nan 0.06", nullptr, "1\t2\t3\n" ROWS);
    assert_read("7 8 9b|TP53 1.5 2 -3|MYC 40 nan 0.06", nullptr, "# x\ty\tz\tw\n\t7\t8\t9b\n" ROWS);
    assert_refused("line 1: there is no header", ROWS);
    assert_refused("line 2: there is no header", "# counts\nENSG01\t5\nENSG02\t7\n");
}

TEST(annotation_columns_never_become_samples) {
    assert_read("a b|E1=TP53 1 2|E2 3 4", "\"Entrez Gene ID\", \"Length\", \"note\"",
                "gene_id,Entrez Gene ID,gene_name,Length,a,b,note\n"
                "E1,7157,TP53,2500,1,2,\"two\r\nlines, \"\"quoted\"\"\"\nE2,,,900,3,4,x\n");
    assert_read("a b|TP53=TP53 1 2|100 3 4", nullptr,
                "Hugo_Symbol\tEntrez_Gene_Id\ta\tb\nTP53\t7157\t1\t2\n\t100\t3\t4\n");
    assert_read("a b|T1=TP53 1 2", nullptr, "tx\tgene_id\tgene_name\ta\tb\nT1\tE1\tTP53\t1\t2\n");
    assert_read("a b|p1 1 2", nullptr,
                "ID_REF\ta\tDetection Pval\tb\tDetection.Pval.1\np1\t1\t0\t2\t0\n");
    assert_read("FDR1 Max|entrez:1 1 2", nullptr,
                "what,Gene length (bp),HGNC ID,FDR1,Max\nentrez:1,900,5,1,2\n");
    assert_read("a b|x 1 2", nullptr, "id,a,b,baseMean,log2FoldChange,padj\nx,1,2,1.5,1,0.2\n");
    assert_read("a b|x 1 2|y 3 4", nullptr,
                "chr,start,end,gene_id,a,b\n1,5,9,x,1,2\nX,6,8,y,3,4\n");
    assert_read("a b|7157=TP53 1 2|4609=MYC 3 4", nullptr,
                ",GENENAME,SYMBOL,a,b\n7157,tumor protein,TP53,1,2\n4609,a factor,MYC,3,4\n");
}

TEST(row_numbers_are_not_gene_names) {
    assert_read("a b|TP53 1 2|MYC 3 4", nullptr,
                "\"\",\"gene\",\"a\",\"b\"\n\"1\",TP53,1,2\n\"2\",MYC,3,4\n");
    assert_read("a b|7157 1 2|4609 3 4", nullptr, ",GeneID,a,b\n0,7157,1,2\n1,4609,3,4\n");
    assert_read("a b|TP53 1 2|MYC 3 4", nullptr, "gene a b\n1 TP53 1 2\n2 MYC 3 4\n");
    assert_read("a b|1 5 2|2 3 4", nullptr, "a b\n1 5 2\n2 3 4\n");
    assert_read("a b|E1 1 2|E2 3 4", nullptr, ",X,gene_id,a,b\n3,4,E1,1,2\n9,12,E2,3,4\n");
    assert_refused("\"s1\", holds values and not gene names", "s1,s2,s3\n1,2,3\n4,5,6\n");
    assert_refused("\"V1\", holds values", "V1,V2\n7,2\n4,5\n");
    assert_refused("\"left\", holds values", "left,right\n1.5,2\n4.5,5\n");
}

TEST(the_counters_own_rows_are_no_genes) {
    assert_read("a b|E1 1 2", "\"N_unmapped\", \"__no_feature\"",
                "gene\ta\tb\nN_unmapped\t9\nE1\t1\t2\n__no_feature\t7\t8\n");
    assert_refused("\"unstranded\", \"tpm_unstranded\" name kinds of value",
                   "# gene-model: GENCODE v36\ngene_id\tgene_name\tunstranded\ttpm_unstranded\n"
                   "N_unmapped\t\t5\t\nE1\tTP53\t1\t0.5\n");
    assert_refused("file of one sample",
                   "Name\tLength\tEffectiveLength\tTPM\tNumReads\nT\t9\t8\t1\t2\n");
}

TEST(further_header_rows_are_skipped_or_become_labels) {
    assert_read("a b|?|10 1 2|A1BG|1=A1BG 3 4", "second header",
                "Hybridization REF\ta\tb\ngene_id\tnormalized_count\tnormalized_count\n"
                "?|10\t1\t2\nA1BG|1\t3\t4\n");
    assert_read("a b|x 1 3", "\"raw_count\" was read",
                "Hybridization REF\ta\ta\ta\tb\tb\tb\n"
                "gene_id\traw_count\tscaled_estimate\ttranscript_id\traw_count\tscaled_estimate\t"
                "transcript_id\nx\t1\t0.2\tuc1\t3\t0.4\tuc1\n");
    assert_read(CLEAN "|stage:I,I,II", nullptr, HEADER "stage\tI\tI\tII\n" ROWS);
    assert_read(CLEAN "|class:1,1,2", nullptr, HEADER "class\t1\t1\t2\n" ROWS);
    assert_read(CLEAN "|Stage:I,II,III", nullptr, "Stage\tI\tII\tIII\n" HEADER ROWS);
}

TEST(the_header_can_hold_the_stages) {
    assert_read("N_1 N_2 GC_1 GC_2|x 1 2 3 4|stage:N,N,GC,GC", nullptr,
                "g,N,N.1,GC,GC\nx,1,2,3,4\n", .options.header_is_stage = true);
    assert_refused("sample \"N\" twice, as samples 1 and 3. Give each sample a name of its own; "
                   "or, if the header holds the stages, set `header_is_stage`",
                   "g,N,T,N\nx,1,2,3\n");
}

TEST(samples_in_rows_are_read_only_when_asked) {
    const char *turned = "sample,TP53,MYC,stage,site\nGSM101,1,2,1,lung\nGSM102,3,4,2,skin\n";
    assert_read("GSM101 GSM102|TP53 1 3|MYC 2 4|stage:1,2|site:lung,skin", nullptr, turned,
                .options.samples_in_rows = true);
    assert_read("sample_1 sample_2|p 1 3|q 2 4|kind:7,8", "does not name",
                "p,q,kind\n1,2,7\n3,4,8\n",
                .options = {.samples_in_rows = true, .stage_column = "kind"});
    assert_read("sample_1 sample_2|x 1 3|y 2 4|class:A,B", nullptr, "class,x,y\nA,1,2\nB,3,4\n",
                .options.samples_in_rows = true);
    assert_refused("invalid samples_in_rows: m.txt seems to have samples in rows", turned);
    assert_refused("`samples_in_rows`", ",1007_s_at,1053_at\nu,1,2\nv,3,4\n");
    assert_refused("the sample sheet names its rows", ",x,y\nu,1,2\nv,3,4\n",
                   "id,stage\nu,I\nv,II\n");
    assert_refused("Leave `samples_in_rows` unset", "gene,GSM101,GSM102\nx,1,2\n",
                   .options.samples_in_rows = true);
}

TEST(thousands_separators_are_read_only_when_certain) {
    assert_read("a b|x 1234 1234567", nullptr, "g\ta\tb\nx\t1,234\t1,234,567\n");
    assert_read("a b|x 1234 2345.5", nullptr, "g;a;b\nx;1.234;2.345,5\n");
    assert_read("a b|x 1234.5 12345", nullptr, "g;a;b\nx;1\u00A0234,5;12'345\n");
    assert_read("a b|x 1.234 0.234", nullptr, "g;a;b\nx;1,234;0,234\n");
    assert_read("a b|x 1.234 12.345", nullptr, "g\ta\tb\nx\t1.234\t12.345\n");
    assert_refused("line 3: \"1,234\" could have a decimal comma or a thousands separator",
                   "g\ta\tb\nw\t5\t6\nx\t1,234\t567\n");
    assert_refused("\"1.234\" could have a decimal point or a thousands", "g;a;b\nx;1.234;567\n");
    g_autoptr(GString) counts = g_string_new("g\ta\n");
    for (int count = 900; count < 1000; count++)
        g_string_append_printf(counts, "g%d\t%d\n", count, count);
    assert_refused("line 102: \"1.000\" could have", g_string_append(counts, "last\t1.000")->str);
    assert_refused("\"1,234\" does not go with \"0.5\"", "g\ta\tb\nx\t0.5\t1\ny\t1,234\t2\n");
    assert_refused("is not a number", "g\ta\tb\nw\t5\t6\nx\t1\t12,34,5\n");
}

TEST(rows_that_share_a_name_stay_apart) {
    assert_read("a|x 1|x~3(x) 2|x~2 3", "Repeated ids (1 row): \"x~3\"", "g,a\nx,1\nx,2\nx~2,3\n");
    assert_read("a|1-Mar 1|1-Mar~2 2|SEPT2 3", "turned into dates (2 rows)",
                "g,a\n1-Mar,1\n1-Mar,2\nSEPT2,3\n");
    assert_read("a|p1 1|p2 2|p3 3|p4=TP53 4", "turned into dates (2 rows)",
                "id,symbol,a\np1,2-Sep,1\np2,44257,2\np3,---,3\np4,TP53,4\n");
    assert_read("a|NA 1|NA~2 2|unnamed 3|unnamed~2 4|#N/A 5", "without a gene name (5 rows)",
                "g,a\nNA,1\nNA,2\n,3\n,4\n#N/A,5\n");
}

TEST(damage_is_refused_with_its_place) {
    assert_refused("invalid matrix: m.txt, line 4: the row \"X\" has 3 cells, but the header has 4",
                   HEADER ROWS "X\t1\t2\n");
    assert_refused("line 2: the row \"X\" has 5 cells", HEADER "X\t1\t2\t3\t4\n" ROWS);
    assert_refused("line 4: the row \"X\" has 5 cells", HEADER ROWS "X\t1\t2\t3\t4\n");
    assert_refused("line 3: the row \"y\" has 3 cells", "g,a,b,\nx,1,2,\ny,3,\nz,4,5,\n");
    assert_refused("line 2: the row \"TP53\" has 4 cells", "gene\ta\tb\n" ROWS);
    assert_refused("line 2: the row \"x\" has 5 cells", "gene,a,b\nx,1,5,2,5\ny,3,5,4,5\n");
    assert_refused("could head the gene names or the first sample", "a,b,c\nx,1,2,\ny,3,4,\n");
    assert_refused("line 4: gene \"X\", column 3 (\"b\"): \"low\" is not a number",
                   HEADER ROWS "X\t1\tlow\t2\n");
    assert_refused("line 2: gene \"X\", column 2", HEADER "X\thigh\tlow\tnone\n" ROWS);
    assert_refused("\"<0.1\" is not a number", "g,a,b\nx,1,<0.1\ny,2,<0.1\n");
    assert_refused("\"ND\" is not a number", "g,a,b\nx,ND,1\ny,ND,2\nz,3,4\n");
    assert_refused("\"-Inf\" is infinite", HEADER "X\t-Inf\t1\t2\n" ROWS);
    assert_refused("\"1e999\" is infinite", HEADER ROWS "X\t1\t2\t1e999\n");
    assert_refused("column 3 holds \"2\" but has no name", "gene\ta\t\tc\n" ROWS);
    assert_refused("line 2: a cell opens with a quote", HEADER "\"X\t1\t2\t3\n" ROWS);
    assert_refused("line 2: a cell opens with a quote", HEADER "\"X\t1\t2\t3\nY\"\t4\t5\t6\n" ROWS);
    assert_refused("gzip file that is cut off", .matrix_path = gzip_file(HEADER ROWS, 3));
    assert_refused("no rows of values", HEADER);
    assert_refused("is empty", "\n\n");
    assert_refused("no column holds a sample's numbers", "sample\tstage\na\tI\nb\tII\n");
    assert_refused("invalid matrix: m.txt is an old .xls", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1");
    assert_refused("a web page", "<!DOCTYPE html>\n<html>");
}

static void append_member(GString *file, const char *text, bool as_bgzip) {
    g_autofree char *member = nullptr;
    size_t size, start = file->len;
    assert_true(g_file_get_contents(gzip_file(text, 0), &member, &size, nullptr));
    g_string_append_len(file, member, (gssize)size);
    if (as_bgzip) {
        file->str[start + 3] = 4;
        g_string_insert_len(file, (gssize)start + 10, "\6\0BC\2\0\0\0", 8);
    }
}

TEST(no_member_of_a_gzip_file_is_lost) {
    g_autoptr(GString) file = g_string_new(nullptr);
    append_member(file, HEADER "TP53\t1.5\t2\t-3\n", false);
    size_t second = file->len;
    append_member(file, "MYC\t40\tNA\t0.06\n", false);
    g_string_append_len(file, "\0\0", 2);
    assert_read(CLEAN, nullptr, .matrix_path = bytes_file(file->str, file->len));
    assert_refused("cut off", .matrix_path = bytes_file(file->str, second + 1));
    file->str[second] = 'x';
    assert_refused("damaged", .matrix_path = bytes_file(file->str, file->len));

    append_member(g_string_truncate(file, 0), HEADER ROWS, true);
    assert_refused("cut off", .matrix_path = bytes_file(file->str, file->len));
    append_member(file, "", true);
    assert_read(CLEAN, nullptr, .matrix_path = bytes_file(file->str, file->len));
}

TEST(text_is_utf8_or_the_encoding_given) {
    const char *latin = "g\ta\nx\t1\nG\xE8ne\t2\n";
    static const char wide[] = "\xFF\xFEg\0\t\0\xE9\0\r\0\n\0x\0\t\0"
                               "1\0";
    assert_refused("invalid encoding: m.txt, line 3", latin);
    assert_read("a|x 1|Gène 2", nullptr, latin, .options.encoding = "windows-1252");
    assert_read("a|x 1", nullptr, "g\tdescription\ta\nx\tcaf\xE9\t1\n");
    assert_refused("`encoding` to UTF-16", .matrix_path = bytes_file(wide, sizeof wide - 1));
    assert_read("é|x 1", nullptr, .matrix_path = bytes_file(wide, sizeof wide - 1),
                .options.encoding = "UTF-16");
    assert_refused("invalid encoding: m.txt is not UTF-8 text at byte 10", latin,
                   .options.encoding = "UTF-8");
    assert_refused("\"klingon\" is not known", latin, .options.encoding = "klingon");
}

TEST(limits_are_exact) {
    const char *file = HEADER ROWS;
    assert_read(CLEAN, nullptr, file, .options.limits = {strlen(file), 14, 2, 3, 6});
    assert_refused("too large matrix: m.txt unpacks", .matrix_path = gzip_file(file, 0),
                   .options.limits.unpacked_bytes = strlen(file) - 1);
    assert_refused("too large matrix: m.txt, line 3", file, .options.limits.line_bytes = 13);
    assert_refused("limit of 1 rows", file, .options.limits.rows = 1);
    assert_refused("limit of 2 samples", file, .options.limits.samples = 2);
    assert_refused("limit of 5 cells", file, .options.limits.cells = 5);
}

/* These are cut off, so a reader that went on to the end would say that instead. */
TEST(bombs_are_refused_before_they_are_unpacked) {
    g_autofree char *line = g_strnfill(1 << 23, 'x');
    assert_refused("longer than the limit", .matrix_path = gzip_file(line, 9),
                   .options.limits.line_bytes = 1 << 20);
    g_autoptr(GString) rows = g_string_new("g,a\n");
    while (rows->len < 1 << 21)
        g_string_append(rows, "x,1\n");
    assert_refused("limit of 1000 rows", .matrix_path = gzip_file(rows->str, 9),
                   .options.limits.rows = 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_like_the_clean_one),
        cmocka_unit_test(titles_comments_and_remarks_are_skipped),
        cmocka_unit_test(samples_may_be_named_by_numbers),
        cmocka_unit_test(annotation_columns_never_become_samples),
        cmocka_unit_test(row_numbers_are_not_gene_names),
        cmocka_unit_test(the_counters_own_rows_are_no_genes),
        cmocka_unit_test(further_header_rows_are_skipped_or_become_labels),
        cmocka_unit_test(the_header_can_hold_the_stages),
        cmocka_unit_test(samples_in_rows_are_read_only_when_asked),
        cmocka_unit_test(thousands_separators_are_read_only_when_certain),
        cmocka_unit_test(rows_that_share_a_name_stay_apart),
        cmocka_unit_test(damage_is_refused_with_its_place),
        cmocka_unit_test(no_member_of_a_gzip_file_is_lost),
        cmocka_unit_test(text_is_utf8_or_the_encoding_given),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(bombs_are_refused_before_they_are_unpacked),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
