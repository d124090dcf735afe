package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Gives the columns of one Parquet file their Spark types, one column at a time. */
final class ParquetSchema {
  /** The session settings under which Spark reads a column as {@link ParquetColumn#read} says. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.legacy.parquet.nanosAsLong", "true",
          "spark.sql.parquet.binaryAsString", "false",
          "spark.sql.parquet.int96AsTimestamp", "true",
          "spark.sql.parquet.inferTimestampNTZ.enabled", "true",
          "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED",
          "spark.sql.parquet.int96RebaseModeInRead", "CORRECTED");

  private final String where;
  private final MessageType stored;
  private final MessageType standIns;
  private final ParquetToSparkSchemaConverter converter;

  ParquetSchema(List<SchemaElement> elements, String where) throws IOException {
    this.where = where;
    for (SchemaElement element : elements) {
      if (element.isSetLogicalType() && !element.getLogicalType().isSet()) {
        throw new ConfigException(
            ("%s: column '%s' has a type, such as float16, that keeps this Spark from opening the "
                    + "file. Use a newer Spark, or write the file without that column.")
                .formatted(where, element.getName()));
      }
    }
    stored = parse(elements);
    standIns = parse(elements.stream().map(ParquetSchema::standIn).toList());
    SQLConf settings = new SQLConf();
    SETTINGS.forEach(settings::setConfString);
    converter = new ParquetToSparkSchemaConverter(settings);
  }

  List<String> names() {
    return stored.getFields().stream().map(Type::getName).toList();
  }

  ParquetColumn column(String name) {
    Spelling spelling = Spelling.of(stored.getType(name));
    if (spelling != null) {
      return new ParquetColumn(name, spelling.raw(), DataTypes.StringType, spelling, false);
    } else if (leaves(name)
        .anyMatch(leaf -> leaf.getLogicalTypeAnnotation() instanceof TimeLogicalTypeAnnotation)) {
      throw unreadable(name);
    }
    try {
      DataType read = convert(stored.getType(name));
      DataType meant = meant(read, convert(standIns.getType(name)));
      return new ParquetColumn(name, read, meant, null, false);
    } catch (Exception e) { // Spark throws a checked exception that it does not declare.
      throw unreadable(name);
    }
  }

  /** Whether a column holds decimals as bytes of any length, which Spark's fast reader fails on. */
  boolean hasBinaryDecimals(String name) {
    return leaves(name)
        .anyMatch(
            leaf ->
                leaf.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY
                    && leaf.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation);
  }

  private Stream<PrimitiveType> leaves(String name) {
    return new MessageType("row", stored.getType(name))
        .getColumns().stream().map(ColumnDescriptor::getPrimitiveType);
  }

  private ConfigException unreadable(String name) {
    return new ConfigException(
        "%s: Spark cannot read column '%s' (%s). Write it as text."
            .formatted(where, name, stored.getType(name).toString().replaceAll("\\s+", " ")));
  }

  private DataType convert(Type column) {
    return converter.convert(new MessageType("row", column)).asNullable().fields()[0].dataType();
  }

  private static MessageType parse(List<SchemaElement> elements) throws IOException {
    return new ParquetMetadataConverter()
        .fromParquetMetadata(new FileMetaData(1, elements, 0, List.of()))
        .getFileMetaData()
        .getSchema();
  }

  /**
   * Spark reads both a nanosecond timestamp and a value without a type as a number. Giving them
   * types that Spark keeps apart, microseconds and boolean, shows where they lie in a nested type.
   */
  private static SchemaElement standIn(SchemaElement element) {
    SchemaElement copy = element.deepCopy();
    LogicalType logical = copy.getLogicalType();
    if (logical != null && logical.isSetUNKNOWN()) {
      copy.setType(org.apache.parquet.format.Type.BOOLEAN).unsetLogicalType();
    } else if (logical != null
        && logical.isSetTIMESTAMP()
        && logical.getTIMESTAMP().getUnit().isSetNANOS()) {
      logical.getTIMESTAMP().setUnit(TimeUnit.MICROS(new MicroSeconds()));
    }
    return copy;
  }

  private static DataType meant(DataType read, DataType standIn) {
    if (read instanceof ArrayType a && standIn instanceof ArrayType b) {
      return DataTypes.createArrayType(meant(a.elementType(), b.elementType()));
    } else if (read instanceof MapType a && standIn instanceof MapType b) {
      return DataTypes.createMapType(a.keyType(), meant(a.valueType(), b.valueType()));
    } else if (read instanceof StructType a && standIn instanceof StructType b) {
      StructType struct = new StructType();
      for (StructField field : a.fields()) {
        struct =
            struct.add(field.name(), meant(field.dataType(), b.apply(field.name()).dataType()));
      }
      return struct;
    }
    return standIn instanceof BooleanType && !read.equals(standIn) ? DataTypes.NullType : standIn;
  }
}
